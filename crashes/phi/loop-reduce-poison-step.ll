; title: wrong code: loop-reduce on add + icmp eq + phi: undefined behaviour
; bucket: 759f56e3c121
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: i32 %a2 = -5 (0xfffffffb)
; counterexample: source: returns
; counterexample: target: undefined behaviour: a branch depends on poison
; counterexample: begins at: br i1 %v3, label %bb1, label %bb2
; config: passes=loop-reduce codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1(i32 %a1, i32 %a2) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i32 %v1, %a1
  %v3 = icmp eq i32 %v1, %a2
  br i1 %v3, label %bb1, label %bb2

bb2:
  ret void
}
