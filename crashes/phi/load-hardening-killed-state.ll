; title: invalid output: speculative_load_hardening with -verify-machineinstrs, "Bad machine code: PHI operand is not live-out from predecessor", x86-speculative-load-hardening
; bucket: 0b78337ce5d4
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64 flags=-verify-machineinstrs
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(i1 %a1) #0 {
entry:
  br i1 %a1, label %bb1, label %bb2

bb1:
  ret void

bb2:
  call void @f1(i1 false)
  br label %bb1
}

attributes #0 = { speculative_load_hardening }
