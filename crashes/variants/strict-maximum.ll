; title: compiler crash: "Cannot select: strict_fmaximum", x86 isel
; bucket: 7b389f9a6fdf
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare void @llvm.experimental.stackmap(i64, i32, ...)

define void @f1() #0 {
entry:
  %v1 = call double @llvm.experimental.constrained.maximum.f64(double 0.000000e+00, double 0.000000e+00, metadata !"fpexcept.maytrap")
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 0, i32 1)
  ret void
}

declare double @llvm.experimental.constrained.maximum.f64(double, double, metadata)

attributes #0 = { strictfp }
