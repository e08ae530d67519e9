; title: invalid output: -code-model with -global-isel + -verify-machineinstrs, "Bad machine code: Reading virtual register without a def", x86 isel
; bucket: 359e94f5d285
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel -code-model=medium -verify-machineinstrs
; llvm-19: invalid-output
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call i32 (ptr, ...) @printf(ptr @str1, i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)
