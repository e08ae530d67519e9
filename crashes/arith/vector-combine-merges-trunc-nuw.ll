; title: wrong code: vector-combine keeps nuw on trunc: more poisonous
; bucket: cb4dcc28eaf8
; reach: supported
; counterexample: in @f1
; counterexample: <1 x i32> %a1 = <98304 (0x18000)>
; counterexample: source: returns <1 x i8> <0>
; counterexample: target: returns <1 x i8> <poison>
; counterexample: begins at: %v4 = trunc nuw <1 x i32> %a1 to <1 x i8>
; config: passes=vector-combine codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <1 x i8> @f1(<1 x i32> %a1) {
entry:
  %v1 = trunc <1 x i32> %a1 to <1 x i8>
  %v2 = zext <1 x i8> %v1 to <1 x i32>
  %v3 = trunc nuw <1 x i32> %v2 to <1 x i8>
  %v4 = shufflevector <1 x i8> %v3, <1 x i8> poison, <1 x i32> zeroinitializer
  ret <1 x i8> %v4
}
