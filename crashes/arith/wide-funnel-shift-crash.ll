; title: compiler crash: "Unsupported library call operation!", x86 isel
; bucket: 3dd43e4d8f3b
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

declare i160 @llvm.fshr.i160(i160, i160, i160)

define i160 @f1(i160 %a1) {
entry:
  %v1 = call i160 @llvm.fshr.i160(i160 1, i160 0, i160 %a1)
  ret i160 %v1
}
