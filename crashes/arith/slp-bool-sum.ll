; title: wrong code: urem, instcombine
; bucket: 881f71984e13
; reach: supported
; config: passes=function(slp-vectorizer),function(instcombine<no-verify-fixpoint>) codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i32 0
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = icmp eq i32 0, 0
  %v2 = load i32, ptr @g1, align 4
  %v3 = urem i32 0, 1
  %v4 = urem i32 0, 1
  %v5 = icmp eq i32 %v2, 0
  %v6 = icmp eq i32 %v3, 0
  %v7 = icmp eq i32 %v4, 0
  %v8 = add i1 %v6, %v5
  %v9 = add i1 %v8, %v7
  %v10 = add i1 %v1, %v9
  %v11 = add i1 %v10, %v7
  %v12 = zext i1 %v11 to i32
  %v13 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v12)
  ret i32 0
}

declare i32 @printf(ptr, ...)
