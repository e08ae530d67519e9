; title: wrong code: vector with and + ashr, slp-vectorizer
; bucket: 9f8a2fb20b5b
; reach: supported
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global <2 x i32> zeroinitializer

define i32 @main() {
entry:
  %v1 = ashr i32 1, 0
  %v2 = and i32 0, 1
  %v3 = add i32 0, %v1
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  %v5 = add i32 0, %v2
  %v6 = insertelement <2 x i32> zeroinitializer, i32 %v3, i32 1
  %v7 = insertelement <2 x i32> %v6, i32 %v5, i32 0
  store <2 x i32> %v7, ptr @g1, align 8
  ret i32 0
}

declare i32 @printf(ptr, ...)
