; title: wrong code: vector with lshr + sub, x86 isel
; bucket: 9d0013c926df
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global <2 x i16> splat (i16 1)
@str1 = private constant [4 x i8] c"%d\0A\00"
@g2 = global <2 x i32> zeroinitializer

define i32 @main() {
entry:
  %v1 = load <2 x i16>, ptr @g1, align 4
  %v2 = load <2 x i32>, ptr @g2, align 8
  %v3 = sub nuw <2 x i16> <i16 2, i16 0>, %v1
  %v4 = zext <2 x i16> %v3 to <2 x i32>
  %v5 = lshr <2 x i32> splat (i32 2), %v4
  %v6 = add <2 x i32> %v2, %v5
  %v7 = trunc <2 x i32> %v6 to <2 x i16>
  %v8 = extractelement <2 x i16> %v7, i32 0
  %v9 = zext i16 %v8 to i32
  %v10 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v9)
  ret i32 0
}

declare i32 @printf(ptr, ...)
