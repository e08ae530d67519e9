; title: wrong code: instcombine keeps range on fshr: more poisonous
; bucket: f921a26d66a3
; reach: front-end
; counterexample: in @f1
; counterexample: i8 %a1 = 24
; counterexample: source: returns i8 8
; counterexample: target: returns i8 poison
; counterexample: begins at: %v2 = call i8 @llvm.fshr.i8(i8 0, i8 %v1, i8 range(i8 0, 16) %a1)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i8 @llvm.fshr.i8(i8, i8, i8)

define i8 @f1(i8 %a1) {
entry:
  %v1 = and i8 %a1, 15
  %v2 = call i8 @llvm.fshr.i8(i8 0, i8 %v1, i8 range(i8 0, 16) %v1)
  ret i8 %v2
}
