; title: wrong code: -slp-threshold with and + sub, slp-vectorizer
; bucket: 39fbc1e311f6
; reach: off-path
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64 flags=-slp-threshold=-999
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = sub i32 1, 0
  %v2 = and i32 0, 1
  %v3 = add i32 %v1, %v2
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
