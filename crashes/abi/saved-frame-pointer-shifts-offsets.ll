; title: wrong code: overaligned-alloca with no_callee_saved_registers, x86-cf-opt
; bucket: e956c0ba13ea
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f2(i32 1, i32 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8) {
entry:
  %v1 = call i32 (ptr, ...) @printf(ptr @str1, i32 %a8)
  ret void
}

define void @f2(i32 %a1, i32 %a2) #0 {
entry:
  %v1 = alloca i32, align 128
  %v2 = icmp eq i32 %a1, 0
  br i1 %v2, label %bb2, label %bb1

bb1:
  call void @f2(i32 0, i32 0)
  store i32 0, ptr %v1, align 4
  call void @f1(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 %a2)
  ret void

bb2:
  ret void
}

attributes #0 = { "no_callee_saved_registers" }
