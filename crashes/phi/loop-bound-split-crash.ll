; title: compiler crash: SIGSEGV, loop-bound-split
; bucket: 84964654e9c2
; reach: off-path
; config: passes=loop-bound-split codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1() {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v2, %bb2 ]
  %v2 = add i32 %v1, 1
  br label %bb2

bb2:
  %v3 = phi i32 [ 0, %bb1 ], [ %v5, %bb4 ], [ %v5, %bb3 ]
  %v4 = icmp eq i32 %v3, 0
  br i1 %v4, label %bb1, label %bb3

bb3:
  %v5 = add i32 %v3, 1
  %v6 = icmp eq i32 0, %v1
  br i1 %v6, label %bb4, label %bb2

bb4:
  br label %bb2
}
