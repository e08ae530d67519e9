; title: wrong code: scalarizer on insertelement: wrong result
; bucket: b3f133ce1049
; reach: off-path
; counterexample: in @f1
; counterexample: <4 x i32> %a1 = <0, 0, 65536 (0x10000), 0>
; counterexample: i1 %a2 = false
; counterexample: source: returns <4 x i32> <0, 0, 65536 (0x10000), 0>
; counterexample: target: returns <4 x i32> <0, 0, 0, 0>
; config: passes=scalarizer codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @f1(<4 x i32> %a1, i1 %a2) {
entry:
  %v1 = insertelement <4 x i32> %a1, i32 0, i1 %a2
  ret <4 x i32> %v1
}
