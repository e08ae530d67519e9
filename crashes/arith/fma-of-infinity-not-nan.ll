; title: wrong code: instcombine on fcmp + fabs + fma: wrong result
; bucket: ccbdff5583e4
; reach: supported
; counterexample: in @f1
; counterexample: double %a1 = inf (0x7ff0000000000000)
; counterexample: source: returns i1 true
; counterexample: target: returns i1 false
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare double @llvm.fma.f64(double, double, double)

declare double @llvm.fabs.f64(double)

define i1 @f1(double %a1) {
entry:
  %v1 = call double @llvm.fabs.f64(double %a1)
  %v2 = call nofpclass(snan pinf zero nsub norm) double @llvm.fma.f64(double %v1, double 0.000000e+00, double 0.000000e+00)
  %v3 = fcmp uno double %v2, 0.000000e+00
  ret i1 %v3
}
