; title: compiler crash: SIGSEGV, x86 isel
; bucket: e9761b616f60
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: agree
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1() #0 {
entry:
  %v1 = call <1 x double> @llvm.experimental.constrained.fpext.v1f64.v1bf16(<1 x bfloat> zeroinitializer, metadata !"fpexcept.strict")
  ret void
}

declare <1 x double> @llvm.experimental.constrained.fpext.v1f64.v1bf16(<1 x bfloat>, metadata)

attributes #0 = { strictfp }
