; title: wrong code: reassociate keeps nsw on mul: more poisonous
; bucket: 323c23b3701e
; reach: supported
; counterexample: in @f1
; counterexample: i1 %a1 = true
; counterexample: source: returns i1 true
; counterexample: target: returns i1 poison
; counterexample: begins at: %v1 = mul nuw nsw i1 %a1, true
; config: passes=reassociate codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f1(i1 %a1) {
entry:
  %v1 = shl nuw nsw i1 %a1, false
  %v2 = add i1 false, %v1
  ret i1 %v2
}
