; title: invalid output: inline-asm with -verify-machineinstrs, "Bad machine code: Using an undefined physical register", x86 isel
; bucket: da1d93451cc7
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64 flags=-verify-machineinstrs
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i64 0
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = call { i64, i8, i16 } asm "andq ${0}, ${0}", "=r,={@cco},={@ccnc},~{flags}"()
  %v2 = extractvalue { i64, i8, i16 } %v1, 2
  %v3 = load i64, ptr @g1, align 8
  %v4 = zext i16 %v2 to i64
  %v5 = mul i64 %v3, 31
  %v6 = add i64 %v5, %v4
  %v7 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v6)
  ret i32 0
}

declare i32 @printf(ptr, ...)
