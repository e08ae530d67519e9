; title: wrong code: instcombine keeps ninf on fsub: more poisonous
; bucket: fea356e07d26
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = inf (0x7ff0000000000000)
; counterexample: double %a2 = inf (0x7ff0000000000000)
; counterexample: source: returns double nan (0x?ff?????????????)
; counterexample: target: returns double poison
; counterexample: begins at: %v2 = fsub ninf nsz double %a2, %a1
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
  %v1 = fsub double %a1, %a2
  %v2 = fneg ninf nsz double %v1
  ret double %v2
}
