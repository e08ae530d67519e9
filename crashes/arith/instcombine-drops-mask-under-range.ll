; title: wrong code: instcombine keeps range on fshr: more poisonous
; bucket: 730e10a4a187
; reach: front-end
; counterexample: in @f1
; counterexample: i32 %a1 = -71623583 (0xfbbb1c61)
; counterexample: i32 %a2 = 0
; counterexample: source: returns i32 0
; counterexample: target: returns i32 poison
; counterexample: begins at: %v2 = call i32 @llvm.fshr.i32(i32 0, i32 %a2, i32 range(i32 1, 15) %a1)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.fshr.i32(i32, i32, i32)

define i32 @f1(i32 %a1, i32 %a2) {
entry:
  %v1 = and i32 %a1, 31
  %v2 = call i32 @llvm.fshr.i32(i32 0, i32 %a2, i32 range(i32 1, 15) %v1)
  ret i32 %v2
}
