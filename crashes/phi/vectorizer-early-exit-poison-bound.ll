; title: wrong code: loop-vectorize on add + icmp + icmp eq + phi: undefined behaviour
; bucket: b55e5dd58f74
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: i32 %a2 = -9 (0xfffffff7)
; counterexample: source: returns
; counterexample: target: undefined behaviour: a branch depends on poison
; counterexample: begins at: br i1 %min.iters.check, label %scalar.ph, label %vector.ph
; config: passes=loop-vectorize codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1(i32 %a1, i32 %a2) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ %a2, %entry ], [ %v4, %bb2 ]
  %v2 = icmp slt i32 %v1, 0
  br i1 %v2, label %bb3, label %bb2

bb2:
  %v3 = icmp eq i32 %v1, %a1
  %v4 = add i32 %v1, 1
  br i1 %v3, label %bb3, label %bb1

bb3:
  ret void
}
