; title: wrong code: instcombine keeps noundef on smax: undefined behaviour
; bucket: 83e1047807d1
; reach: front-end
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: source: returns i32 poison
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: %v1 = call i32 @llvm.smax.i32(i32 noundef %a1, i32 0)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.smax.i32(i32, i32)

define i32 @f1(i32 %a1) {
entry:
  %v1 = call i32 @llvm.smax.i32(i32 noundef 0, i32 %a1)
  ret i32 %v1
}
