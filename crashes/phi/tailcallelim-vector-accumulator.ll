; title: invalid output: llvm.smin, "PHI node operands are not the same type as the result!", tailcallelim
; bucket: f92f909e125b
; reach: front-end
; config: passes=function(tailcallelim) codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare <1 x i64> @llvm.smin.v1i64(<1 x i64>, <1 x i64>)

define <1 x i64> @f1() {
entry:
  %v1 = call <1 x i64> @f1()
  %v2 = call <1 x i64> @llvm.smin.v1i64(<1 x i64> %v1, <1 x i64> zeroinitializer)
  ret <1 x i64> %v2
}
