; title: compiler crash: llvm.experimental.constrained.sitofp, "unsupported library call operation", x86 isel
; bucket: ee22b6a9516f
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  %v1 = call double @llvm.experimental.constrained.sitofp.f64.i138(i138 1180591620717411303427, metadata !"round.tonearest", metadata !"fpexcept.strict")
  ret i32 0
}

declare double @llvm.experimental.constrained.sitofp.f64.i138(i138, metadata, metadata)

attributes #0 = { strictfp }
