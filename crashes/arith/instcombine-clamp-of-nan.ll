; title: wrong code: instcombine on fcmp + select: wrong result
; bucket: 44b2a6201bfd
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = nan (0x7fffffffffffffff)
; counterexample: source: returns double -4.6116860184273879e+18 (0xc3d0000000000000)
; counterexample: target: returns double 4.6116860184273879e+18 (0x43d0000000000000)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define double @f1(double %a1) {
entry:
  %v1 = fcmp ogt double %a1, 0xC3D0000000000000
  %v2 = fcmp olt double %a1, 0x43D0000000000000
  %v3 = select i1 %v2, double %a1, double 0x43D0000000000000
  %v4 = select nnan i1 %v1, double %v3, double 0xC3D0000000000000
  ret double %v4
}
