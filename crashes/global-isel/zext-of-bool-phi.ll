; title: invalid output: -global-isel with -verify-machineinstrs, "Bad machine code: Invalid register class for subregister index", twoaddressinstruction
; bucket: f8bd3ddc1781
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel -verify-machineinstrs
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(i1 %a1) {
entry:
  br i1 %a1, label %bb2, label %bb1

bb1:
  br label %bb2

bb2:
  %v1 = phi i1 [ false, %entry ], [ true, %bb1 ]
  %v2 = zext i1 %v1 to i64
  call void @f2(i64 %v2)
  ret void
}

declare void @f2(i64)
