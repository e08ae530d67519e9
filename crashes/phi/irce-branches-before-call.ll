; title: wrong code: irce on add + call + icmp + icmp eq + phi: undefined behaviour
; bucket: 3040f35dfdb6
; reach: off-path
; counterexample: in @f2
; counterexample: i32 %a1 = 0
; counterexample: call 1, of @f1, throws
; counterexample: source: calls @f1()
; counterexample: target: undefined behaviour: a branch depends on poison
; counterexample: begins at: br i1 %0, label %bb1.preloop.preheader, label %preloop.pseudo.exit
; config: passes=irce codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @f1()

define void @f2(i32 range(i32 -7, -1) %a1) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ %a1, %entry ], [ %v2, %bb3 ]
  call void @f1()
  %v2 = add i32 %v1, 1
  %v3 = icmp ule i32 %v2, 0
  br i1 %v3, label %bb3, label %bb2

bb2:
  ret void

bb3:
  %v4 = icmp eq i32 %v2, 0
  br i1 %v4, label %bb4, label %bb1

bb4:
  ret void
}
