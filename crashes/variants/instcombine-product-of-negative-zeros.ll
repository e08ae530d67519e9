; title: wrong code: instcombine on fcmp + fmul + assume + ldexp: more poisonous
; bucket: c8df8c79f952
; reach: front-end
; counterexample: in @f1
; counterexample: float %a1 = -0 (0x80000000)
; counterexample: source: returns float 0 (0x00000000)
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

declare float @llvm.ldexp.f32.i32(float, i32)

declare void @llvm.assume(i1)

define nofpclass(nan inf nzero psub norm) float @f1(float nofpclass(qnan pinf pzero sub nnorm) %a1) {
entry:
  %v1 = call nofpclass(nan nsub norm) float @llvm.ldexp.f32.i32(float %a1, i32 297)
  %v2 = fcmp une float %v1, 1.000000e+00
  call void @llvm.assume(i1 %v2)
  %v3 = fmul float %v1, %a1
  ret float %v3
}
