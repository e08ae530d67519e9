; title: wrong code: instcombine on fdiv + fmul: wrong result
; bucket: a8f284479ffb
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = 0 (0x0000000000000000)
; counterexample: source: returns double nan (0x?ff?????????????)
; counterexample: target: returns double 0 (0x0000000000000000)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define double @f1(double %a1) {
entry:
  %v1 = fmul nnan double %a1, 0.000000e+00
  %v2 = fdiv double 0.000000e+00, %v1
  %v3 = fmul double 0.000000e+00, %v2
  ret double %v3
}
