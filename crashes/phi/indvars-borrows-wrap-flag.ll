; title: wrong code: indvars on add + icmp + phi: wrong ending
; bucket: 82fd831cee9e
; reach: supported
; counterexample: in @f1
; counterexample: source: returns
; counterexample: target: has not ended after 1003900 steps, where the source takes 39
; config: passes=indvars codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1() {
entry:
  br label %bb1

bb1:
  %v1 = phi i3 [ 0, %entry ], [ %v3, %bb3 ]
  %v2 = phi i3 [ 0, %entry ], [ %v5, %bb3 ]
  %v3 = add i3 %v1, 1
  %v4 = icmp sge i3 %v1, 0
  br i1 %v4, label %bb3, label %bb2

bb2:
  ret void

bb3:
  %v5 = add nsw i3 %v2, 1
  br label %bb1
}
