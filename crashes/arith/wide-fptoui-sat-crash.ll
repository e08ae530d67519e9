; title: compiler crash: llvm.fptoui.sat, "unsupported library call operation", x86 isel
; bucket: d4febf781127
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global i32

define i32 @main() {
entry:
  ret i32 0
}

declare i160 @llvm.fptoui.sat.i160.f64(double)

define void @f1(double %a1) {
entry:
  %v1 = call i160 @llvm.fptoui.sat.i160.f64(double %a1)
  %v2 = trunc i160 %v1 to i32
  store i32 %v2, ptr getelementptr (i64, ptr @g1, i64 1), align 4
  ret void
}
