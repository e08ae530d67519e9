; title: wrong code: instcombine keeps nofpclass on fabs: more poisonous
; bucket: 9f339f98dc9f
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = -0 (0x8000000000000000)
; counterexample: source: returns double 0 (0x0000000000000000)
; counterexample: target: returns double poison
; counterexample: begins at: %v2 = call double @llvm.fabs.f64(double nofpclass(nan inf nzero norm) %a1)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare double @llvm.fabs.f64(double)

define double @f1(double %a1) {
entry:
  %v1 = fsub double %a1, -0.000000e+00
  %v2 = call double @llvm.fabs.f64(double nofpclass(nan inf nzero norm) %v1)
  ret double %v2
}
