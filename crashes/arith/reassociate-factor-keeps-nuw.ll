; title: wrong code: reassociate keeps nuw on mul: more poisonous
; bucket: a6f2a7c9fc23
; reach: front-end
; counterexample: in @f1
; counterexample: i32 %a1 = 0
; counterexample: i32 %a2 = -6 (0xfffffffa)
; counterexample: source: returns i32 0
; counterexample: target: returns i32 poison
; counterexample: begins at: %v4 = mul nuw i32 %v3, %a2
; config: passes=reassociate codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f1(i32 %a1, i32 %a2) {
entry:
  %v1 = add i32 %a1, %a1
  %v2 = shl i32 %a1, 1
  %v3 = mul i32 %v2, %a2
  %v4 = mul nuw i32 %v3, %a2
  %v5 = add i32 %v1, %v4
  ret i32 %v5
}
