; title: wrong code: instcombine on fcmp + fdiv: wrong result
; bucket: 4d276a295386
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = -1.79769313486231571e+308 (0xffefffffffffffff)
; counterexample: source: returns i1 false
; counterexample: target: returns i1 true
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f1(double %a1) {
entry:
  %v1 = fdiv ninf double 0x0010000000000000, %a1
  %v2 = fcmp ninf olt double %v1, 0.000000e+00
  ret i1 %v2
}
