; title: wrong code: instcombine keeps noundef on x86.avx2.psllv.d: undefined behaviour
; bucket: 4ba6417e69eb
; reach: front-end
; counterexample: in @f1
; counterexample: <4 x i32> %a1 = <0, 0, 0, 0>
; counterexample: source: returns <4 x i32> <0, 0, 0, 0>
; counterexample: target: undefined behaviour: a noundef value depends on poison, at %v2 = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> <i32 0, i32 poison, i32 0, i32 0>, <4 x i32> noundef %v1)
; counterexample: begins at: %v1 = add <4 x i32> %a1, <i32 0, i32 poison, i32 0, i32 2>
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32>, <4 x i32>)

define <4 x i32> @f1(<4 x i32> %a1) {
entry:
  %v1 = add <4 x i32> <i32 0, i32 0, i32 0, i32 2>, %a1
  %v2 = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> zeroinitializer, <4 x i32> noundef %v1)
  %v3 = shufflevector <4 x i32> %v2, <4 x i32> zeroinitializer, <4 x i32> <i32 3, i32 2, i32 0, i32 6>
  ret <4 x i32> %v3
}
