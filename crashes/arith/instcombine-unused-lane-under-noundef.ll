; title: wrong code: instcombine keeps noundef on x86.avx.vpermilvar.pd.256: undefined behaviour
; bucket: f4d9215232fb
; reach: front-end
; counterexample: in @f1
; counterexample: <4 x i1> %a1 = <false, false, false, true>
; counterexample: <4 x i64> %a2 = <0, 0, 0, 0>
; counterexample: source: returns <4 x double> <0 (0x0000000000000000), 0 (0x0000000000000000), 0 (0x0000000000000000), poison>
; counterexample: target: undefined behaviour: a noundef value depends on poison, at %v2 = call <4 x double> @llvm.x86.avx.vpermilvar.pd.256(<4 x double> zeroinitializer, <4 x i64> noundef %v1)
; counterexample: begins at: %v1 = select <4 x i1> %a1, <4 x i64> <i64 0, i64 0, i64 0, i64 poison>, <4 x i64> %a2
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <4 x double> @llvm.x86.avx.vpermilvar.pd.256(<4 x double>, <4 x i64>)

define <4 x double> @f1(<4 x i1> %a1, <4 x i64> %a2) {
entry:
  %v1 = select <4 x i1> %a1, <4 x i64> zeroinitializer, <4 x i64> %a2
  %v2 = call <4 x double> @llvm.x86.avx.vpermilvar.pd.256(<4 x double> zeroinitializer, <4 x i64> noundef %v1)
  %v3 = shufflevector <4 x double> %v2, <4 x double> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  ret <4 x double> %v3
}
