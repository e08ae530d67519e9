; title: wrong code: early-cse keeps !range on umin: more poisonous
; bucket: a46fcd2f01cb
; reach: front-end
; counterexample: in @f1
; counterexample: <8 x i32> %a1 = <-65537 (0xfffeffff), 0, 0, 0, 0, 0, 0, 0>
; counterexample: <8 x i32> %a2 = <-2147483648 (0x80000000), 0, 0, 0, 0, 0, 0, 0>
; counterexample: source: returns <8 x i32> <-2147483648 (0x80000000), 0, 0, 0, 0, 0, 0, 0>
; counterexample: target: returns <8 x i32> <poison, 0, 0, 0, 0, 0, 0, 0>
; counterexample: begins at: %v1 = call <8 x i32> @llvm.umin.v8i32(<8 x i32> %a2, <8 x i32> %a1), !range !0
; config: passes=early-cse codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.void.8xi32(<8 x i32>)

declare <8 x i32> @llvm.umin.v8i32(<8 x i32>, <8 x i32>)

define <8 x i32> @f1(<8 x i32> %a1, <8 x i32> %a2) {
entry:
  %v1 = call <8 x i32> @llvm.umin.v8i32(<8 x i32> %a2, <8 x i32> %a1), !range !0
  call void @use.void.8xi32(<8 x i32> %v1)
  %v2 = call <8 x i32> @llvm.umin.v8i32(<8 x i32> %a2, <8 x i32> %a1)
  ret <8 x i32> %v2
}

!0 = !{i32 0, i32 -2147483648}
