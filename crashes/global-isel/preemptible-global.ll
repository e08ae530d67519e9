; title: wrong code: -global-isel, global-isel
; bucket: 32b59a15a7c2
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global i32 0

define i32 @main() {
entry:
  %v1 = load i32, ptr @g1, align 4
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)
