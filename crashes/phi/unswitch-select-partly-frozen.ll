; title: wrong code: simple-loop-unswitch on and + call + icmp eq + select: undefined behaviour
; bucket: 564712cd9f2a
; reach: supported
; counterexample: in @f1
; counterexample: i1 %a1 = true
; counterexample: i32 %a2 = poison
; counterexample: call 2, of @use.void.i32, throws
; counterexample: source: calls @use.void.i32(i32 poison)
; counterexample: target: undefined behaviour: a branch depends on poison
; counterexample: begins at: br i1 %v2, label %1, label %2
; config: passes=simple-loop-unswitch<nontrivial> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.void.i32(i32)

define void @f1(i1 %a1, i32 %a2) {
entry:
  br label %bb1

bb1:
  %v1 = icmp eq i32 %a2, 0
  %v2 = and i1 %a1, %v1
  %v3 = select i1 %v2, i32 0, i32 0
  call void @use.void.i32(i32 %v3)
  br label %bb1
}
