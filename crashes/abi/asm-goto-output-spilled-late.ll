; title: wrong code: ghccc callbr with va_arg + vararg, x86 isel
; bucket: 99c5158c8fee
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

define i32 @main() {
entry:
  call void (...) @f1(i32 1, i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.va_start.p0(ptr)

define void @f1(...) {
entry:
  %v1 = alloca { i32, ptr, ptr }, align 8
  call void @llvm.va_start.p0(ptr %v1)
  br label %bb1

bb1:
  %v2 = va_arg ptr %v1, i32
  %v3 = callbr i32 asm "xorl $1, $0\0Ajz ${3:l}", "=&r,r,0,!i,~{flags}"(i32 %v2, i32 0) #0
          to label %bb2 [label %bb3]

bb2:
  callbr void asm "btl $1, $0\0Ajnc ${2:l}", "r,r,!i,~{flags}"(i32 0, i32 0) #0
          to label %bb3 [label %bb1]

bb3:
  call ghccc void @f2()
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret void
}

define ghccc void @f2() {
entry:
  ret void
}

attributes #0 = { nounwind }
