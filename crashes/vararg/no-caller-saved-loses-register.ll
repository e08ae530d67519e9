; title: wrong code: vararg with no_caller_saved_registers, x86 isel
; bucket: a1c8ead5b4d1
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global { i32, ptr, ptr } zeroinitializer
@str1 = private constant [4 x i8] c"%d\0A\00"
@g2 = global i32 0

define i32 @main() {
entry:
  %v1 = load i32, ptr @g2, align 4
  %v2 = call { [3 x i32], i32 } (...) @f1(ptr null)
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.va_start.p0(ptr)

define { [3 x i32], i32 } @f1(...) #0 {
entry:
  call void @llvm.va_start.p0(ptr @g1)
  ret { [3 x i32], i32 } zeroinitializer
}

attributes #0 = { "no_caller_saved_registers" }
