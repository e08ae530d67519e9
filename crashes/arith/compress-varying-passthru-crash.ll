; title: compiler crash: "Cannot select: sub", x86 isel
; bucket: a8ee96e34f30
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float>, <2 x i1>, <2 x float>)

define <2 x float> @f1(<2 x i1> %a1) {
entry:
  %v1 = call <2 x float> @llvm.experimental.vector.compress.v2f32(<2 x float> zeroinitializer, <2 x i1> %a1, <2 x float> <float 0.000000e+00, float 5.000000e-01>)
  ret <2 x float> %v1
}
