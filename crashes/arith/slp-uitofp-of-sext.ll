; title: wrong code: float with uitofp, slp-vectorizer
; bucket: be48127b7fc7
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: agree
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global [2 x i32] zeroinitializer

define i32 @main() {
entry:
  %v1 = sext i1 true to i32
  %v2 = sext i1 false to i32
  %v3 = uitofp i32 %v1 to float
  %v4 = uitofp i32 %v2 to float
  store float %v3, ptr @g1, align 4
  store float %v4, ptr getelementptr (float, ptr @g1, i64 1), align 4
  %v5 = load i32, ptr @g1, align 4
  %v6 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v5)
  ret i32 0
}

declare i32 @printf(ptr, ...)
