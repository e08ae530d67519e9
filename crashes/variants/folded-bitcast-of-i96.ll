; title: wrong code: odd-int with odd-vector + vector, ipsccp
; bucket: 9b461032874f
; reach: supported
; config: passes=ipsccp codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = bitcast <2 x i96> <i96 0, i96 2> to <3 x i64>
  %v2 = extractelement <3 x i64> %v1, i64 1
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v2)
  ret i32 0
}

declare i32 @printf(ptr, ...)
