; title: wrong code: llvm.assume, attributor
; bucket: 45e5eb4382be
; reach: off-path
; config: passes=attributor codegen=O2 cpu=x86-64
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
  %v1 = alloca i32, align 4
  store i32 0, ptr %v1, align 4
  call void @f1(ptr %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.assume(i1)

define void @f1(ptr %a1) {
entry:
  %v1 = load i32, ptr %a1, align 4
  %v2 = icmp eq i32 %v1, 0
  %v3 = call i1 @f2(i1 %v2)
  call void @llvm.assume(i1 %v3)
  ret void
}

define i1 @f2(i1 %a1) {
entry:
  %v1 = call i32 (ptr, ...) @printf(ptr @str1, i32 0)
  ret i1 %a1
}
