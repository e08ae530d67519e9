; title: wrong code: preserve_mostcc -code-model with -global-isel, global-isel
; bucket: b9fa7f91703e
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel -code-model=large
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
  %v1 = call preserve_mostcc i1 @f1()
  %v2 = zext i1 %v1 to i32
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define preserve_mostcc i1 @f1() {
entry:
  ret i1 true
}
