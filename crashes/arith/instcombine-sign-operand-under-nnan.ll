; title: wrong code: instcombine keeps nnan on copysign: more poisonous
; bucket: f1ee7616f92e
; reach: front-end
; counterexample: in @f1
; counterexample: i32 %a1 = -2 (0xfffffffe)
; counterexample: source: returns float -0 (0x80000000)
; counterexample: target: returns float poison
; counterexample: begins at: %v3 = call nnan float @llvm.copysign.f32(float 0.000000e+00, float %v2)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.umin.i32(i32, i32)

declare float @llvm.copysign.f32(float, float)

define float @f1(i32 %a1) {
entry:
  %v1 = call i32 @llvm.umin.i32(i32 %a1, i32 -2147483648)
  %v2 = bitcast i32 %v1 to float
  %v3 = call nnan float @llvm.copysign.f32(float 0.000000e+00, float %v2)
  ret float %v3
}
