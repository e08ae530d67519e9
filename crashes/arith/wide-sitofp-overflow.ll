; title: wrong code: double with float + wide-int + fpext + sitofp, x86 isel
; bucket: 573aae10cbec
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%g\0A\00"

define i32 @main() {
entry:
  %v1 = sitofp i256 -57896044618658097711785492504343953926634992332820282019728792003956564819967 to float
  %v2 = fpext float %v1 to double
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, double %v2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
