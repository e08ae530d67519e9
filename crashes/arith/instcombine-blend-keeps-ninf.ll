; title: wrong code: instcombine keeps ninf on fadd: more poisonous
; bucket: 6573a17cbe15
; reach: front-end
; counterexample: in @f1
; counterexample: <2 x double> %a1 = <-inf (0xfff0000000000000), 0 (0x0000000000000000)>
; counterexample: source: returns <2 x double> <-inf (0xfff0000000000000), poison>
; counterexample: target: returns <2 x double> <poison, poison>
; counterexample: begins at: %v2 = fadd ninf <2 x double> %a1, <double -0.000000e+00, double -2.000000e+00>
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x double> @f1(<2 x double> nofpclass(nan pzero psub) %a1) {
entry:
  %v1 = fsub ninf <2 x double> %a1, <double 0.000000e+00, double 2.000000e+00>
  %v2 = select <2 x i1> <i1 false, i1 true>, <2 x double> %v1, <2 x double> %a1
  ret <2 x double> %v2
}
