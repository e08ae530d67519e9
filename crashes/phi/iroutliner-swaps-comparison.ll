; title: wrong code: -ir-outlining-no-cost with loop, iroutliner
; bucket: 7f7a85a2f77b
; reach: off-path
; config: passes=iroutliner codegen=O2 cpu=x86-64 flags=-ir-outlining-no-cost
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f1(i32 2)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(i32 %a1) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ 1, %bb2 ]
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 0)
  %v3 = add i32 %v1, 1
  %v4 = icmp sge i32 -6, 0
  br i1 %v4, label %bb3, label %bb2

bb2:
  %v5 = icmp sge i32 %v3, %a1
  br i1 %v5, label %bb3, label %bb1

bb3:
  ret void
}
