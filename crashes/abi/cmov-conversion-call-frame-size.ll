; title: invalid output: -verify-machineinstrs with llvm.fptosi.sat, "Bad machine code: Call frame size on entry does not match value computed...", x86-cmov-conversion
; bucket: 71065c363ff7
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

declare void @f1(i1, x86_fp80)

declare i32 @llvm.fptosi.sat.i32.f80(x86_fp80)

define void @f2(x86_fp80 %a1) {
entry:
  %v1 = fcmp uno x86_fp80 %a1, 0xK00000000000000000000
  call void @f1(i1 %v1, x86_fp80 0xK00000000000000000000)
  %v2 = call i32 @llvm.fptosi.sat.i32.f80(x86_fp80 %a1)
  br label %bb1

bb1:
  %v3 = icmp eq i32 0, %v2
  br i1 %v3, label %bb2, label %bb1

bb2:
  ret void
}
