; title: wrong code: double with select + sitofp, instcombine
; bucket: 062a5c70900f
; reach: front-end
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%g\0A\00"

define i32 @main() {
entry:
  %v1 = call double @f1(i1 false)
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, double %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define double @f1(i1 %a1) {
entry:
  %v1 = sitofp i1 %a1 to double
  %v2 = bitcast double %v1 to i64
  %v3 = icmp sle i64 %v2, 0
  %v4 = select i1 %v3, double 0.000000e+00, double 1.000000e+00
  ret double %v4
}
