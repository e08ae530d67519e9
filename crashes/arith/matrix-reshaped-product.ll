; title: wrong code: llvm.matrix.multiply with llvm.matrix.transpose, lower-matrix-intrinsics
; bucket: bb22e40b64bf
; reach: supported
; config: passes=function(lower-matrix-intrinsics) codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global [6 x i32] zeroinitializer
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call <6 x i32> @llvm.matrix.multiply.v6i32.v2i32.v3i32(<2 x i32> <i32 0, i32 2>, <3 x i32> <i32 0, i32 1, i32 0>, i32 2, i32 1, i32 3)
  %v2 = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> <i32 0, i32 0, i32 0, i32 0, i32 2, i32 2>, i32 3, i32 2)
  %v3 = call <4 x i32> @llvm.matrix.multiply.v4i32.v6i32.v6i32(<6 x i32> %v2, <6 x i32> %v1, i32 2, i32 3, i32 2)
  %v4 = call <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32> %v3, i32 2, i32 2)
  store <4 x i32> %v4, ptr getelementptr (i32, ptr @g1, i64 2), align 4
  %v5 = load i32, ptr getelementptr (i8, ptr @g1, i64 16), align 4
  %v6 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v5)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare <6 x i32> @llvm.matrix.multiply.v6i32.v2i32.v3i32(<2 x i32>, <3 x i32>, i32, i32, i32)

declare <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32>, i32, i32)

declare <4 x i32> @llvm.matrix.multiply.v4i32.v6i32.v6i32(<6 x i32>, <6 x i32>, i32, i32, i32)

declare <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32>, i32, i32)
