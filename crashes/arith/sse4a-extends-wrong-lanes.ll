; title: wrong code: vector, x86 isel
; bucket: df069a369736
; reach: front-end
; config: passes=none codegen=O2 cpu=amdfam10
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global <8 x i64> zeroinitializer
@g2 = global <8 x i16> <i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 -32768>
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = load <8 x i16>, ptr @g2, align 16
  %v2 = zext <8 x i16> %v1 to <8 x i64>
  store <8 x i64> %v2, ptr @g1, align 64
  %v3 = load i64, ptr getelementptr (i8, ptr @g1, i64 56), align 8
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)
