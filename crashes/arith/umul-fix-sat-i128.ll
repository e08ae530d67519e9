; title: wrong code: llvm.umul.fix.sat, x86 isel
; bucket: 9c9ad21f4bf0
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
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
  %v1 = call i128 @llvm.umul.fix.sat.i128(i128 4835703278458516698824704, i128 18446744073709551552, i32 65)
  %v2 = trunc i128 %v1 to i32
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i128 @llvm.umul.fix.sat.i128(i128, i128, i32)
