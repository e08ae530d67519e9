; title: compiler crash: llvm.experimental.constrained.fsub, "Do not know how to soft promote this operator's result!", x86 isel
; bucket: 58a304c6e7e4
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

declare void @dv_gc_collect()

define void @f1() #0 {
entry:
  %v1 = call bfloat @llvm.experimental.constrained.fsub.bf16(bfloat 0xR0000, bfloat 0xR0000, metadata !"round.tonearest", metadata !"fpexcept.maytrap")
  call void @dv_gc_collect() #0
  ret void
}

declare bfloat @llvm.experimental.constrained.fsub.bf16(bfloat, bfloat, metadata, metadata)

attributes #0 = { strictfp }
