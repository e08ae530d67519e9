; title: invalid output: swifterror, "swifterror value can only be loaded and stored from, or as a swifterror ...", loop-vectorize
; bucket: efdb7725f33a
; reach: supported
; config: passes=function(loop-vectorize) codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global i32

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(ptr swifterror %a1) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v6, %bb1 ]
  %v2 = phi i32 [ 2, %entry ], [ %v3, %bb1 ]
  %v3 = add i32 %v2, 1
  %v4 = load i32, ptr getelementptr (i8, ptr @g1, i64 6), align 4
  store ptr null, ptr %a1, align 8
  %v5 = icmp eq i32 0, %v4
  %v6 = select i1 %v5, i32 0, i32 %v1
  %v7 = icmp eq i32 %v2, 0
  br i1 %v7, label %bb2, label %bb1

bb2:
  %v8 = icmp eq i32 %v6, 0
  br i1 %v8, label %bb3, label %bb4

bb3:
  ret void

bb4:
  ret void
}
