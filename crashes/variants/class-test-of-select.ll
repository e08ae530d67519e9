; title: wrong code: instcombine keeps nofpclass on is.fpclass: more poisonous
; bucket: f1aadd2f2581
; reach: front-end
; counterexample: in @f1
; counterexample: double %a1 = nan (0x7fffffffffffffff)
; counterexample: source: returns i1 true
; counterexample: target: returns i1 poison
; counterexample: begins at: %0 = call i1 @llvm.is.fpclass.f64(double nofpclass(nan zero sub) %a1, i32 444)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @llvm.is.fpclass.f64(double, i32)

define i1 @f1(double %a1) {
entry:
  %v1 = fcmp uge double %a1, 2.000000e+00
  %v2 = select i1 %v1, double 1.000000e+00, double %a1
  %v3 = call i1 @llvm.is.fpclass.f64(double nofpclass(nan zero sub) %v2, i32 959)
  ret i1 %v3
}
