; title: wrong code: loop-reduce keeps samesign on icmp: undefined behaviour
; bucket: 764d88bcb797
; reach: supported
; counterexample: in @f1
; counterexample: source: returns
; counterexample: target: undefined behaviour: a branch depends on poison, at br i1 %v3, label %bb1, label %bb2
; counterexample: begins at: %v3 = icmp samesign ne i32 %lsr.iv.next, 0
; config: passes=loop-reduce codegen=O2 cpu=x86-64
; llvm-19: invalid-input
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
  %v1 = phi i32 [ 1, %entry ], [ %v2, %bb1 ]
  %v2 = add i32 %v1, -1
  %v3 = icmp samesign ne i32 %v1, 0
  br i1 %v3, label %bb1, label %bb2

bb2:
  ret void
}
