; title: wrong code: vector-combine keeps nuw on add: more poisonous
; bucket: be111873ca89
; reach: supported
; counterexample: in @f1
; counterexample: <1 x i32> %a1 = <-1573362524 (0xa23864a4)>
; counterexample: source: returns <1 x i32> <1148242248 (0x4470c948)>
; counterexample: target: returns <1 x i32> <poison>
; counterexample: begins at: %v4 = add nuw <1 x i32> %a1, %a1
; config: passes=vector-combine codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <1 x i32> @f1(<1 x i32> %a1) {
entry:
  %v1 = add <1 x i32> %a1, %a1
  %v2 = add nuw <1 x i32> %v1, zeroinitializer
  %v3 = add nuw <1 x i32> %v1, zeroinitializer
  %v4 = shufflevector <1 x i32> %v2, <1 x i32> %v3, <1 x i32> zeroinitializer
  ret <1 x i32> %v4
}
