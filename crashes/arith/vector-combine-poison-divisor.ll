; title: wrong code: vector-combine on add + shufflevector + urem: undefined behaviour
; bucket: 8416e243a7db
; reach: supported
; counterexample: in @f1
; counterexample: <2 x i32> %a1 = <0, 0>
; counterexample: <2 x i32> %a2 = <2147483647 (0x7fffffff), -1 (0xffffffff)>
; counterexample: source: returns <2 x i32> <-1 (0xffffffff), 2147483647 (0x7fffffff)>
; counterexample: target: undefined behaviour: a divisor depends on poison, at %3 = urem <2 x i32> %2, %0
; counterexample: begins at: %0 = shufflevector <2 x i32> %v2, <2 x i32> %v2, <2 x i32> <i32 1, i32 poison>
; config: passes=vector-combine codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <2 x i32> @f1(<2 x i32> %a1, <2 x i32> %a2) {
entry:
  %v1 = add <2 x i32> zeroinitializer, %a1
  %v2 = add <2 x i32> zeroinitializer, %a2
  %v3 = add <2 x i32> %v1, %v2
  %v4 = add <2 x i32> zeroinitializer, %a2
  %v5 = urem <2 x i32> %v4, %v2
  %v6 = shufflevector <2 x i32> %v3, <2 x i32> %v5, <2 x i32> <i32 3, i32 1>
  %v7 = shufflevector <2 x i32> %v3, <2 x i32> %v5, <2 x i32> <i32 1, i32 0>
  ret <2 x i32> %v7
}
