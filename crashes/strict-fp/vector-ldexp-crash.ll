; title: compiler crash: llvm.experimental.constrained.ldexp, "Do not know how to widen this operator's operand!", x86 isel
; bucket: fc69748842a2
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

declare void @llvm.va_end.p0(ptr)

declare <2 x double> @llvm.experimental.constrained.ldexp.v2f64.v2i32(<2 x double>, <2 x i32>, metadata, metadata)

define void @f1() #0 {
entry:
  %v1 = call <2 x double> @llvm.experimental.constrained.ldexp.v2f64.v2i32(<2 x double> zeroinitializer, <2 x i32> zeroinitializer, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  call void @llvm.va_end.p0(ptr null)
  ret void
}

attributes #0 = { strictfp }
