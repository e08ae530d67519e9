; title: wrong code: -global-isel with odd-int, global-isel
; bucket: 4a6eafb7553f
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"
@g1 = global [3 x i64] [i64 0, i64 0, i64 -1433664600349563523]

define i32 @main() {
entry:
  store i48 0, ptr getelementptr (i8, ptr @g1, i64 11), align 1
  %v1 = load i64, ptr getelementptr (i8, ptr @g1, i64 16), align 8
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)
