; title: compiler crash: SIGSEGV, slp-vectorizer
; bucket: fa9965ae557f
; reach: supported
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global [2 x double] zeroinitializer

define i32 @main() {
entry:
  %v1 = fdiv double 0.000000e+00, 0.000000e+00
  %v2 = fdiv double 0.000000e+00, 0.000000e+00
  %v3 = fadd double %v1, 0.000000e+00
  %v4 = fcmp uno double 0.000000e+00, %v2
  %v5 = select i1 %v4, double 0.000000e+00, double 0.000000e+00
  store double %v5, ptr @g1, align 8
  %v6 = fcmp uno double %v3, %v3
  %v7 = select i1 %v6, double 0.000000e+00, double 0.000000e+00
  store double %v7, ptr getelementptr (double, ptr @g1, i64 1), align 8
  ret i32 0
}
