; title: wrong code: instcombine on fadd + fneg: more poisonous
; bucket: 921fdfa0d8ea
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = nan (0x7fffffffffffffff)
; counterexample: source: returns double nan (0x?ff?????????????)
; counterexample: target: returns double poison
; counterexample: begins at: ret double poison
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define double @f1(double %a1) {
entry:
  %v1 = fadd double %a1, 0x7FF0000000000000
  %v2 = fneg ninf nsz double %v1
  ret double %v2
}
