; title: wrong code: newgvn keeps samesign on icmp: undefined behaviour
; bucket: 52a46e9c8b87
; reach: off-path
; counterexample: in @f1
; counterexample: i32 %a1 = 0
; counterexample: i32 %a2 = -11 (0xfffffff5)
; counterexample: source: calls @use.void.i1(i1 poison)
; counterexample: target: undefined behaviour: a branch depends on poison, at br i1 %v3, label %bb4, label %bb3
; counterexample: begins at: %v2 = icmp samesign slt i32 %a2, 0
; config: passes=newgvn codegen=O2 cpu=x86-64
; llvm-19: invalid-input
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.void.i1(i1)

define void @f1(i32 %a1, i32 %a2) {
entry:
  %v1 = icmp ne i32 %a1, %a1
  br i1 %v1, label %bb2, label %bb1

bb1:
  %v2 = icmp samesign slt i32 %a2, 0
  br label %bb2

bb2:
  %v3 = phi i1 [ %v2, %bb1 ], [ false, %entry ]
  %v4 = icmp slt i32 %a2, 0
  br i1 %v4, label %bb4, label %bb3

bb3:
  ret void

bb4:
  call void @use.void.i1(i1 %v3)
  ret void
}
