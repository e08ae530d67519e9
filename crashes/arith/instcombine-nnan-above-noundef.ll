; title: wrong code: instcombine keeps nnan on fsub: undefined behaviour
; bucket: a7a5e092b183
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = nan (0x7ff8000000000000)
; counterexample: double %a2 = 0 (0x0000000000000000)
; counterexample: source: returns double poison
; counterexample: target: undefined behaviour: a noundef value depends on poison, at %v2 = call noundef double @llvm.fabs.f64(double %v1)
; counterexample: begins at: %v1 = fsub nnan double 0.000000e+00, %a1
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare double @llvm.fabs.f64(double)

define double @f1(double %a1, double %a2) {
entry:
  %v1 = fsub double 0.000000e+00, %a1
  %v2 = call noundef double @llvm.fabs.f64(double %v1)
  %v3 = fmul nnan double %v2, %a2
  ret double %v3
}
