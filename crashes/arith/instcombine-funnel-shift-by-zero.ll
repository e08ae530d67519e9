; title: wrong code: instcombine on fshl: more poisonous
; bucket: b17cc12d8149
; reach: front-end
; counterexample: in @f1
; counterexample: <2 x i32> %a1 = <0, 0>
; counterexample: source: returns <2 x i32> <0, 0>
; counterexample: target: returns <2 x i32> <poison, 0>
; counterexample: begins at: %v1 = lshr <2 x i32> %a1, <i32 32, i32 15>
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <2 x i32> @llvm.fshl.v2i32(<2 x i32>, <2 x i32>, <2 x i32>)

define <2 x i32> @f1(<2 x i32> %a1) {
entry:
  %v1 = call <2 x i32> @llvm.fshl.v2i32(<2 x i32> zeroinitializer, <2 x i32> %a1, <2 x i32> <i32 0, i32 17>)
  ret <2 x i32> %v1
}
