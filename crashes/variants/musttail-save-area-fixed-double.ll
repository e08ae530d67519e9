; title: wrong code: musttail call with vararg, x86-pseudo-instruction-expansion-pass
; bucket: 6f61120341b3
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64-v3
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global { i32, ptr, ptr } zeroinitializer

define i32 @main() {
entry:
  call void (double, ...) @f1(double 0.000000e+00)
  ret i32 0
}

declare void @llvm.va_start.p0(ptr)

define void @f1(double %a1, ...) {
entry:
  call void @llvm.va_start.p0(ptr @g1)
  musttail call void (double, ...) @f2(double 0.000000e+00, ...)
  ret void
}

define void @f2(double %a1, ...) {
entry:
  ret void
}
