; title: wrong code: instcombine keeps noundef on smax: undefined behaviour
; bucket: da9e73cfbd3a
; reach: front-end
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: i32 %a2 = 0
; counterexample: i1 %a3 = false
; counterexample: source: returns i32 0
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: %v3 = call noundef i32 @llvm.smax.i32(i32 %a1, i32 %a2)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.smax.i32(i32, i32)

define i32 @f1(i32 %a1, i32 %a2, i1 %a3) {
entry:
  %v1 = sext i1 %a3 to i32
  %v2 = select i1 %a3, i32 %a1, i32 0
  %v3 = call noundef i32 @llvm.smax.i32(i32 %v2, i32 %a2)
  %v4 = and i32 %v3, %v1
  ret i32 %v4
}
