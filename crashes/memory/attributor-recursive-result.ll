; title: wrong code: attributor
; bucket: 0da60b025926
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global ptr getelementptr (i8, ptr @g2, i64 4)
@g2 = global [8 x i8] c"\00\00\00\00\00\00\00\01", align 64

define i32 @main() {
entry:
  %v1 = load ptr, ptr @g1, align 8
  %v2 = load i32, ptr %v1, align 4
  store i8 0, ptr getelementptr (i8, ptr @g2, i64 7), align 1
  %v3 = add i32 %v2, 16843255
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
