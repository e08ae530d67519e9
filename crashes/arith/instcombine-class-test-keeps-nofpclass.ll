; title: wrong code: instcombine keeps nofpclass on is.fpclass: more poisonous
; bucket: 1a2a75fac0ea
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = -0 (0x8000000000000000)
; counterexample: source: returns i1 false
; counterexample: target: returns i1 poison
; counterexample: begins at: %v2 = call i1 @llvm.is.fpclass.f64(double nofpclass(nan inf nzero) %a1, i32 1)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @llvm.is.fpclass.f64(double, i32)

define i1 @f1(double %a1) {
entry:
  %v1 = fneg double %a1
  %v2 = call i1 @llvm.is.fpclass.f64(double nofpclass(nan inf nzero) %v1, i32 1)
  ret i1 %v2
}
