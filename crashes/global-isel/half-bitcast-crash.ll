; title: compiler crash: -global-isel, "Cannot emit physreg copy instruction", post-ra-pseudo-instruction-expansion-pass
; bucket: c2df0bae9df6
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1(half %a1) {
entry:
  %v1 = bitcast half %a1 to i16
  %v2 = zext i16 %v1 to i32
  call void @f2(i32 %v2)
  ret void
}

declare void @f2(i32)
