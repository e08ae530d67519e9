; title: wrong code: inline-asm, x86 isel
; bucket: 32b7f60eb96f
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i64 0
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = load i64, ptr @g1, align 8
  %v2 = call { i64, i64, i16, i32 } asm "xaddq ${1}, ${0}", "={rax},=r,={@ccnc},={@cca},0,1,~{flags}"(i64 0, i64 1)
  %v3 = extractvalue { i64, i64, i16, i32 } %v2, 2
  %v4 = extractvalue { i64, i64, i16, i32 } %v2, 3
  %v5 = zext i16 %v3 to i64
  %v6 = add i64 %v1, %v5
  %v7 = zext i32 %v4 to i64
  %v8 = add i64 %v6, %v7
  %v9 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v8)
  ret i32 0
}

declare i32 @printf(ptr, ...)
