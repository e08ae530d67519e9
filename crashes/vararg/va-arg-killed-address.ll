; title: wrong code: va_arg with vararg, x86 isel
; bucket: 057c035123e7
; reach: supported
; config: passes=none codegen=O0 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global { i32, ptr, ptr } zeroinitializer
@g2 = global ptr @g1

define i32 @main() {
entry:
  call void (...) @f1(i32 0)
  ret i32 0
}

declare void @llvm.va_start.p0(ptr)

define void @f1(...) {
entry:
  call void @llvm.va_start.p0(ptr @g1)
  %v1 = load ptr, ptr @g2, align 8
  %v2 = va_arg ptr %v1, i32
  ret void
}
