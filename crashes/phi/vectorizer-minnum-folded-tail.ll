; title: wrong code: -force-vector-width with llvm.minnum, loop-vectorize
; bucket: d90299893a23
; reach: off-path
; config: passes=loop-vectorize codegen=O2 cpu=x86-64 flags=-force-vector-width=8
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global [4 x float] zeroinitializer

define i32 @main() {
entry:
  br label %bb1

bb1:
  %v1 = phi float [ 0.000000e+00, %entry ], [ %v5, %bb1 ]
  %v2 = phi i32 [ 0, %entry ], [ %v6, %bb1 ]
  %v3 = getelementptr float, ptr @g1, i32 %v2
  %v4 = load float, ptr %v3, align 4
  %v5 = call float @llvm.minnum.f32(float %v1, float %v4)
  %v6 = add i32 %v2, 1
  %v7 = icmp ne i32 %v6, 4
  br i1 %v7, label %bb1, label %bb2

bb2:
  %v8 = bitcast float %v5 to i32
  %v9 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v8)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare float @llvm.minnum.f32(float, float)
