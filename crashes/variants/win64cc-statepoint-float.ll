; title: wrong code: win64cc statepoint with va_arg + vararg, x86 isel
; bucket: acd31eaa15a6
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%g\0A\00"
@g1 = global ptr null

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = call win64cc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (...)) @f1, i32 1, i32 0, double 1.000000e+00, i32 0, i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare void @llvm.va_start.p0(ptr)

define win64cc void @f1(...) #0 {
entry:
  call void @llvm.va_start.p0(ptr @g1)
  %v1 = va_arg ptr @g1, double
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, double %v1)
  ret void
}

attributes #0 = { uwtable }
