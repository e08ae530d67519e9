; title: wrong code: inline-asm, x86 isel
; bucket: 0db1780978ba
; reach: front-end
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
@g2 = global i64 0

define i32 @main() {
entry:
  %v1 = call { i32, i8 } asm "negq ${0}", "=*rm,={@ccnp},={@ccc},0,~{flags}"(ptr elementtype(i64) @g2, i64 1)
  %v2 = extractvalue { i32, i8 } %v1, 1
  %v3 = load i64, ptr @g1, align 8
  %v4 = zext i8 %v2 to i64
  %v5 = mul i64 %v3, 31
  %v6 = add i64 %v5, %v4
  %v7 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v6)
  ret i32 0
}

declare i32 @printf(ptr, ...)
