; title: wrong code: attributor on call: wrong ending
; bucket: 6f42f373e1c5
; reach: off-path
; counterexample: in @f2
; counterexample: @effect.void. does not come back
; counterexample: source: does not come back from @effect.void.
; counterexample: target: returns
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @effect.void.()

declare void @f1()

define void @f2() {
entry:
  call void @f1()
  call void @effect.void.() #0
  ret void
}

attributes #0 = { nounwind memory(none) }
