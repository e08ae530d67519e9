; title: compiler hang: llvm.copysign, instcombine
; bucket: 069f313abad4
; reach: supported
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: compiler-hang
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  br label %bb1

bb1:
  %v1 = phi double [ 0x41E137BF135C8DE8, %entry ], [ %v5, %bb1 ]
  %v2 = phi i32 [ 2147483638, %entry ], [ %v3, %bb1 ]
  %v3 = add i32 %v2, -2
  %v4 = fmul double %v1, 0x40A847CDB5AF8D72
  %v5 = call double @llvm.copysign.f64(double %v4, double 1.317500e+02)
  %v6 = zext i32 %v3 to i129
  %v7 = icmp ugt i129 %v6, 2147483636
  br i1 %v7, label %bb1, label %bb2

bb2:
  ret i32 17
}

declare double @llvm.copysign.f64(double, double)
