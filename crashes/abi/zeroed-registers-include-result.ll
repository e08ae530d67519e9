; title: wrong code: zero-call-used-regs, x86 isel
; bucket: 81ac75c31fda
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call { i8, i8 } @f1()
  %v2 = extractvalue { i8, i8 } %v1, 1
  %v3 = zext i8 %v2 to i32
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define { i8, i8 } @f1() #0 {
entry:
  ret { i8, i8 } { i8 0, i8 1 }
}

attributes #0 = { "zero-call-used-regs"="all-arg" }
