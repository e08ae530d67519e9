; title: wrong code: instcombine on fmul: more poisonous
; bucket: a4e76fadda8d
; reach: front-end
; counterexample: in @f1
; counterexample: float %a1 = -1 (0xbf800000)
; counterexample: source: returns float -0 (0x80000000)
; counterexample: target: returns float poison
; counterexample: begins at: ret float poison
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define nofpclass(nan pzero psub) float @f1(float %a1) {
entry:
  %v1 = fmul float %a1, 0.000000e+00
  ret float %v1
}
