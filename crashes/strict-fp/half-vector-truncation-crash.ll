; title: compiler crash: SIGSEGV, x86 isel
; bucket: 0aa4cc96f46a
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64-v3
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global <16 x i32>

define i32 @main() {
entry:
  ret i32 0
}

declare <16 x half> @llvm.experimental.constrained.fptrunc.v16f16.v16f32(<16 x float>, metadata, metadata)

define void @f1() #0 {
entry:
  %v1 = call <16 x half> @llvm.experimental.constrained.fptrunc.v16f16.v16f32(<16 x float> zeroinitializer, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  %v2 = load volatile <16 x i32>, ptr @g1, align 64
  ret void
}

attributes #0 = { strictfp }
