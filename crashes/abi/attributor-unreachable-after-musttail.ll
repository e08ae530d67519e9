; title: invalid output: musttail call, "musttail call must precede a ret with an optional bitcast", attributor-cgscc
; bucket: 97523c3a18ff
; reach: off-path
; config: passes=cgscc(attributor-cgscc) codegen=O2 cpu=x86-64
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

define void @f1() {
entry:
  call void @f3()
  unreachable
}

define void @f2() {
entry:
  musttail call void @f1()
  ret void
}

declare void @f3()
