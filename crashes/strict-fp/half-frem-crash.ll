; title: compiler crash: llvm.experimental.constrained.frem, "unsupported library call operation", x86 isel
; bucket: 91a26772c7bf
; reach: front-end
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

define void @f1() #0 {
entry:
  %v1 = call half @llvm.experimental.constrained.frem.f16(half 0xH0000, half 0xH0000, metadata !"round.tonearest", metadata !"fpexcept.strict")
  ret void
}

declare half @llvm.experimental.constrained.frem.f16(half, half, metadata, metadata)

attributes #0 = { strictfp }
