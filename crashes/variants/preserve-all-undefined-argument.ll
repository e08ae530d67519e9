; title: invalid output: preserve_allcc -verify-machineinstrs, "Bad machine code: Using an undefined physical register", prologepilog
; bucket: e1d558a74ab2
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

define preserve_allcc void @f1(double %a1) {
entry:
  %v1 = bitcast double %a1 to i64
  call void @f2(i64 %v1)
  ret void
}

declare void @f2(i64)
