; title: wrong code: instcombine on vector.interleave2 + select: more poisonous
; bucket: 02528ef88f88
; reach: supported
; counterexample: in @f1
; counterexample: i1 %a1 = poison
; counterexample: source: returns <2 x i32> <poison, 0>
; counterexample: target: returns <2 x i32> <poison, poison>
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <2 x i32> @llvm.vector.interleave2.v2i32(<1 x i32>, <1 x i32>)

define <2 x i32> @f1(i1 %a1) {
entry:
  %v1 = select i1 %a1, <1 x i32> zeroinitializer, <1 x i32> splat (i32 1)
  %v2 = call <2 x i32> @llvm.vector.interleave2.v2i32(<1 x i32> %v1, <1 x i32> zeroinitializer)
  ret <2 x i32> %v2
}
