; title: wrong code: attributor
; bucket: 0da60b025926
; reach: off-path
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call i32 @f1(i32 1, i32 0)
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define i32 @f1(i32 %a1, i32 %a2) {
entry:
  %v1 = add i32 %a2, 0
  %v2 = icmp ult i32 %a1, 1
  br i1 %v2, label %bb2, label %bb1

bb1:
  %v3 = call i32 @f1(i32 0, i32 1)
  br label %bb2

bb2:
  %v4 = phi i32 [ %v3, %bb1 ], [ %v1, %entry ]
  ret i32 %v4
}
