; title: compiler crash: "unsupported library call operation", x86 isel
; bucket: 40a7cf4410ac
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare i64 @llvm.sdiv.fix.sat.i64(i64, i64, i32)

define i64 @f1(i64 %a1) {
entry:
  %v1 = call i64 @llvm.sdiv.fix.sat.i64(i64 %a1, i64 1, i32 63)
  ret i64 %v1
}
