; title: invalid output: -verify-machineinstrs with mul, "Bad machine code: Illegal physical register for instruction", x86-fixup-leas
; bucket: c9d2f4a62a0b
; reach: supported
; config: passes=none codegen=O2 cpu=atom flags=-verify-machineinstrs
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

define void @f1(i32 %a1) {
entry:
  %v1 = mul i32 %a1, 2
  %v2 = icmp eq i32 %a1, %v1
  call void @f2()
  br i1 %v2, label %bb1, label %bb2

bb1:
  ret void

bb2:
  ret void
}

declare void @f2()
