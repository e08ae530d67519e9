; title: wrong code: -slp-threshold with ashr, slp-vectorizer
; bucket: ab0ce7a9f283
; reach: supported
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64 flags=-slp-threshold=-100
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"
@g1 = global [3 x i64] zeroinitializer

define i32 @main() {
entry:
  call void @f1(i64 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(i64 %a1) {
entry:
  %v1 = ashr i64 0, 0
  %v2 = add i64 0, %a1
  store i64 %v1, ptr getelementptr (i64, ptr @g1, i64 1), align 8
  store i64 %v2, ptr getelementptr (i64, ptr @g1, i64 2), align 8
  %v3 = load i64, ptr getelementptr (i8, ptr @g1, i64 16), align 8
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v3)
  ret void
}
