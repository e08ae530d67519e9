; title: invalid output: llvm.minnum, "Wrong number of operands", newgvn
; bucket: 4987c6b5c1ec
; reach: off-path
; config: passes=function(newgvn) codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare fp128 @llvm.minnum.f128(fp128, fp128)

define i32 @main() {
entry:
  %v1 = call fp128 @llvm.minnum.f128(fp128 0xL00000000000000000000000000000000, fp128 0xL00000000000000000000000000000000)
  %v2 = select i1 false, fp128 0xL00000000000000000000000000000000, fp128 %v1, !prof !0
  %v3 = bitcast fp128 %v2 to i128
  ret i32 0
}

!0 = !{!"branch_weights", i32 30, i32 0}
