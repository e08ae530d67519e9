; title: compiler crash: "unsupported library call operation", x86 isel
; bucket: 89527e99e6c0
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

declare i129 @llvm.fshr.i129(i129, i129, i129)

define i129 @f1(i129 %a1) {
entry:
  %v1 = call i129 @llvm.fshr.i129(i129 0, i129 1, i129 %a1)
  ret i129 %v1
}
