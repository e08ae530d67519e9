; title: wrong code: instcombine on fdiv + fneg: more poisonous
; bucket: 499ca05ca6d4
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = inf (0x7ff0000000000000)
; counterexample: double %a2 = 0 (0x0000000000000000)
; counterexample: source: returns double -0 (0x8000000000000000)
; counterexample: target: returns double poison
; counterexample: begins at: %v2 = fdiv ninf double %0, %a1
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define double @f1(double %a1, double %a2) {
entry:
  %v1 = fdiv double %a2, %a1
  %v2 = fneg ninf double %v1
  ret double %v2
}
