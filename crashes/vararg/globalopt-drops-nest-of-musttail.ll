; title: wrong code: musttail call with va_arg + vararg + nest, globalopt
; bucket: 68acd42ec71b
; reach: supported
; config: passes=default<O3> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global { i32, ptr, ptr } zeroinitializer
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void (ptr, ...) @f2(ptr nest null, i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.va_start.p0(ptr)

define internal void @f1(ptr nest %a1, ...) {
entry:
  call void @llvm.va_start.p0(ptr @g1)
  %v1 = va_arg ptr @g1, i32
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret void
}

define void @f2(ptr nest %a1, ...) #0 {
entry:
  musttail call void (ptr, ...) @f1(ptr nest null, ...)
  ret void
}

attributes #0 = { noinline }
