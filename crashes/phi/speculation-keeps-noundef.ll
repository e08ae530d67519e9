; title: wrong code: speculative-execution keeps noundef on fabs: undefined behaviour
; bucket: d2cd95b4a493
; reach: supported
; counterexample: in @f1
; counterexample: double %a1 = poison
; counterexample: i1 %a2 = true
; counterexample: source: returns
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: %v1 = call double @llvm.fabs.f64(double noundef %a1)
; config: passes=speculative-execution codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare double @llvm.fabs.f64(double)

define void @f1(double %a1, i1 %a2) {
entry:
  br i1 %a2, label %bb2, label %bb1

bb1:
  %v1 = call double @llvm.fabs.f64(double noundef %a1)
  br label %bb2

bb2:
  ret void
}
