; title: wrong code: -force-fuse-matrix with llvm.matrix.multiply, lower-matrix-intrinsics
; bucket: 4ad063e0d52d
; reach: off-path
; config: passes=function(lower-matrix-intrinsics) codegen=O2 cpu=x86-64 flags=-force-fuse-matrix
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"
@g1 = global <1 x i64> splat (i64 1)
@g2 = global [4 x i64] [i64 0, i64 16, i64 0, i64 0]

define i32 @main() {
entry:
  %v1 = load <2 x i64>, ptr @g2, align 16
  %v2 = load <1 x i64>, ptr @g1, align 8
  %v3 = call <2 x i64> @llvm.matrix.multiply.v2i64.v2i64.v1i64(<2 x i64> %v1, <1 x i64> %v2, i32 2, i32 1, i32 1)
  store <2 x i64> zeroinitializer, ptr @g2, align 16
  store <2 x i64> %v3, ptr getelementptr (i64, ptr @g2, i64 2), align 16
  %v4 = load i64, ptr getelementptr (i8, ptr @g2, i64 24), align 8
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare <2 x i64> @llvm.matrix.multiply.v2i64.v2i64.v1i64(<2 x i64>, <1 x i64>, i32, i32, i32)
