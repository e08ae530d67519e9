; title: wrong code: indvars keeps nsw on add: undefined behaviour
; bucket: 62e90964ed01
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = 2147483647 (0x7fffffff)
; counterexample: i1 %a2 = true
; counterexample: source: returns
; counterexample: target: undefined behaviour: a branch depends on poison, at br i1 %exitcond, label %bb1, label %bb2
; counterexample: begins at: %v3 = add nsw i32 %v1, 1
; config: passes=indvars codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.assume(i1)

define void @f1(i32 %a1, i1 %a2) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ %a1, %entry ], [ %v3, %bb1 ]
  %v2 = phi i32 [ %a1, %entry ], [ %v4, %bb1 ]
  %v3 = add nsw i32 %v1, 1
  call void @llvm.assume(i1 %a2)
  %v4 = add nsw i32 %v2, 1
  %v5 = icmp ult i32 %v1, 2
  br i1 %v5, label %bb1, label %bb2

bb2:
  ret void
}
