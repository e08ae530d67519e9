; title: wrong code: tailcc overaligned-alloca with byval, x86 isel
; bucket: 6f48eb0fa8af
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
  %v1 = alloca i32, align 32
  store i32 1, ptr %v1, align 4
  call tailcc void @f1(ptr byval(i32) align 32 %v1)
  %v2 = load i32, ptr %v1, align 4
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define tailcc void @f1(ptr byval(i32) align 32 %a1) {
entry:
  ret void
}
