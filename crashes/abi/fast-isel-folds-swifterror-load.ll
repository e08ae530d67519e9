; title: wrong code: x86 isel
; bucket: 667951ecddb7
; reach: supported
; config: passes=none codegen=O0 cpu=x86-64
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
  %v1 = alloca swifterror ptr, align 8
  store ptr null, ptr %v1, align 8
  %v2 = load ptr, ptr %v1, align 8
  %v3 = icmp eq ptr %v2, null
  %v4 = zext i1 %v3 to i32
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)
