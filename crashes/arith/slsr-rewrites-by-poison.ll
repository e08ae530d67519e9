; title: wrong code: slsr on add + call: more poisonous
; bucket: f89cec7750d6
; reach: off-path
; counterexample: in @f1
; counterexample: i1 %a1 = false
; counterexample: i1 %a2 = poison
; counterexample: i1 %a3 = false
; counterexample: source: calls @use.void.i1(i1 false)
; counterexample: target: calls @use.void.i1(i1 poison)
; config: passes=slsr codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.void.i1(i1)

define i1 @f1(i1 %a1, i1 %a2, i1 %a3) {
entry:
  %v1 = add i1 %a3, %a2
  %v2 = add i1 %a1, %a1
  %v3 = add i1 %v2, %a3
  call void @use.void.i1(i1 %v3)
  ret i1 %v1
}
