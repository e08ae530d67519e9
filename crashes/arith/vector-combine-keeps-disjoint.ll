; title: wrong code: vector-combine keeps disjoint on or: more poisonous
; bucket: 8bf8f162b5e5
; reach: supported
; counterexample: in @f1
; counterexample: i16 %a1 = 384 (0x180)
; counterexample: i16 %a2 = -11 (0xfff5)
; counterexample: source: returns <16 x i1> <true, false, true, false, true, true, true, poison, poison, true, true, true, true, true, true, true>
; counterexample: target: returns <16 x i1> <poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison, poison>
; counterexample: begins at: %v3.inner = or disjoint i16 %a2, %a1
; config: passes=vector-combine codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <16 x i1> @f1(i16 %a1, i16 %a2) {
entry:
  %v1 = bitcast i16 %a2 to <16 x i1>
  %v2 = bitcast i16 %a1 to <16 x i1>
  %v3 = or disjoint <16 x i1> %v1, %v2
  ret <16 x i1> %v3
}
