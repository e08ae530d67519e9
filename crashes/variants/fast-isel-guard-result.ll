; title: invalid output: deopt with -verify-machineinstrs, "Bad machine code: Reading virtual register without a def", x86 isel
; bucket: 151e7ec539f0
; reach: supported
; config: passes=none codegen=O0 cpu=x86-64 flags=-verify-machineinstrs
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ]
  ret i32 0
}

declare void @llvm.experimental.guard(i1, ...)

attributes #0 = { uwtable }
