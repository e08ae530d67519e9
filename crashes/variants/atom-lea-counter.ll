; title: invalid output: -verify-machineinstrs with loop, "Bad machine code: Illegal physical register for instruction", x86-fixup-leas
; bucket: 9c5cafd37a6f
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
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i32 %v1, 1
  %v3 = zext i32 %v2 to i64
  %v4 = icmp eq i32 %v2, %a1
  br i1 %v4, label %bb2, label %bb1

bb2:
  ret void
}
