; title: wrong code: llvm.minimumnum, x86 isel
; bucket: 76db1b36197e
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: unsupported
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%g\0A\00"

define i32 @main() {
entry:
  call void @f1(double 1.000000e+00, double 0.000000e+00)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare double @llvm.minimumnum.f64(double, double)

define void @f1(double %a1, double %a2) {
entry:
  %v1 = call double @llvm.minimumnum.f64(double %a1, double %a2)
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, double %v1)
  ret void
}
