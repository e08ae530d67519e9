; title: wrong code: win64cc va_arg with vararg, x86 isel
; bucket: 91bbb3ffa3ae
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global ptr null

define i32 @main() {
entry:
  call win64cc void (...) @f1(i32 0, i32 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.va_start.p0(ptr)

define win64cc void @f1(...) {
entry:
  call void @llvm.va_start.p0(ptr @g1)
  %v1 = va_arg ptr @g1, i32
  %v2 = va_arg ptr @g1, i32
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret void
}
