; title: wrong code: instcombine on experimental.guard: undefined behaviour
; bucket: c3169aa1ffe4
; reach: front-end
; counterexample: in @f1
; counterexample: i1 %a1 = poison
; counterexample: i1 %a2 = false
; counterexample: source: calls @llvm.experimental.deoptimize()
; counterexample: target: undefined behaviour: a guard depends on poison
; counterexample: begins at: call void (i1, ...) @llvm.experimental.guard(i1 %0) [ "deopt"() ]
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.experimental.guard(i1, ...)

define void @f1(i1 %a1, i1 %a2) #0 {
entry:
  call void (i1, ...) @llvm.experimental.guard(i1 %a2) [ "deopt"() ]
  call void (i1, ...) @llvm.experimental.guard(i1 %a1) [ "deopt"() ]
  ret void
}

attributes #0 = { uwtable }
