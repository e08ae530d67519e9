; title: wrong code: -force-vector-interleave with -prefer-inloop-reductions + loop, loop-vectorize
; bucket: 14c78acd0cb7
; reach: off-path
; config: passes=loop-vectorize codegen=O2 cpu=x86-64 flags=-force-vector-interleave=3 -prefer-inloop-reductions
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"
@g1 = global i8 1

define i32 @main() {
entry:
  br label %bb1

bb1:
  %v1 = phi i64 [ 0, %entry ], [ %v6, %bb1 ]
  %v2 = phi i64 [ 0, %entry ], [ %v5, %bb1 ]
  %v3 = load i8, ptr @g1, align 1
  %v4 = zext i8 %v3 to i64
  %v5 = add i64 %v2, %v4
  %v6 = add i64 %v1, 1
  %v7 = icmp eq i64 %v1, 0
  br i1 %v7, label %bb1, label %bb2

bb2:
  %v8 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v5)
  ret i32 0
}

declare i32 @printf(ptr, ...)
