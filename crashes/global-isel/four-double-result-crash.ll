; title: compiler crash: -global-isel, SIGSEGV, x86-fp-stackifier
; bucket: a588cc1a4dbb
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define { double, double, double, double } @f1() {
entry:
  ret { double, double, double, double } { double 0.000000e+00, double 0.000000e+00, double -1.171250e+02, double 4.940660e-324 }
}
