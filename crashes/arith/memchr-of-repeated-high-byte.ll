; title: wrong code: select, instcombine
; bucket: 5fa445659317
; reach: front-end
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [2 x i8] c"\80\80"
@g1 = global i32 0
@str2 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = load i32, ptr @g1, align 4
  %v2 = call ptr @memchr(ptr @str1, i32 %v1, i64 2)
  %v3 = icmp eq ptr %v2, null
  %v4 = select i1 %v3, i32 1, i32 0
  %v5 = call i32 (ptr, ...) @printf(ptr @str2, i32 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr @memchr(ptr, i32, i64)
