; title: wrong code: -slp-threshold with sub, slp-vectorizer
; bucket: 144c9e754c2b
; reach: off-path
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64 flags=-slp-threshold=-20
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f1(i32 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(i32 %a1) {
entry:
  %v1 = sub nuw i32 %a1, 1
  %v2 = icmp ult i32 %v1, 1
  %v3 = zext i1 %v2 to i32
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  %v5 = add nuw i32 0, 1
  %v6 = icmp uge i32 %v5, 0
  br i1 %v6, label %bb2, label %bb1

bb1:
  ret void

bb2:
  ret void
}
