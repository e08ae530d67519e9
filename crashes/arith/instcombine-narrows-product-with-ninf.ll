; title: wrong code: instcombine keeps ninf on fmul: more poisonous
; bucket: b281bbdcc426
; reach: front-end
; counterexample: in @f1
; counterexample: float %a1 = 3.40282347e+38 (0x7f7fffff)
; counterexample: source: returns float inf (0x7f800000)
; counterexample: target: returns float poison
; counterexample: begins at: %v3 = fmul ninf float %a1, 2.000000e+00
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define float @f1(float %a1) {
entry:
  %v1 = fpext float %a1 to double
  %v2 = fmul ninf double %v1, 2.000000e+00
  %v3 = fptrunc double %v2 to float
  ret float %v3
}
