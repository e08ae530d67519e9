; title: wrong code: instcombine on fmul + select: wrong result
; bucket: f5af41d4e0ad
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = -2 (0xc000000000000000)
; counterexample: i1 %a2 = true
; counterexample: source: returns double -0 (0x8000000000000000)
; counterexample: target: returns double -2 (0xc000000000000000)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define nofpclass(nan inf pzero) double @f1(double %a1, i1 %a2) {
entry:
  %v1 = select i1 %a2, double 0.000000e+00, double 1.000000e+00
  %v2 = fmul double %a1, %v1
  ret double %v2
}
