; title: wrong code: attributor keeps nofpclass on a function: undefined behaviour
; bucket: b0fefe38ed13
; reach: off-path
; counterexample: in @f1
; counterexample: double %a1 = -4.94065645841246544e-324 (0x8000000000000001)
; counterexample: source: returns double poison
; counterexample: target: undefined behaviour: a noundef value depends on poison, at call void @llvm.assume(i1 noundef %v1) #3
; counterexample: begins at: %v1 = fcmp olt double %a1, 0.000000e+00
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.assume(i1)

declare double @llvm.fabs.f64(double)

define double @f1(double %a1) {
entry:
  %v1 = fcmp olt double %a1, 0.000000e+00
  call void @llvm.assume(i1 %v1)
  %v2 = call double @llvm.fabs.f64(double nofpclass(nzero sub) %a1)
  ret double %v2
}
