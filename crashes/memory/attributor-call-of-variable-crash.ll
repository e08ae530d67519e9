; title: compiler crash: indirect call, SIGSEGV, attributor
; bucket: 7771981d50e4
; reach: off-path
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global ptr

define i32 @main() {
entry:
  ret i32 0
}

define void @f1() {
entry:
  %v1 = call ptr @g1()
  %v2 = load i32, ptr %v1, align 4
  ret void
}
