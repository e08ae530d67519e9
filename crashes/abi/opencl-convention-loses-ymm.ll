; title: wrong code: intel_ocl_bicc call, x86 isel
; bucket: 829383dbd441
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64-v3
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global <8 x i64> zeroinitializer
@g2 = global <8 x i64> zeroinitializer
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  store <8 x i64> <i64 0, i64 0, i64 0, i64 0, i64 1, i64 1, i64 1, i64 1>, ptr @g2, align 64
  call intel_ocl_bicc void @f1()
  store <8 x i64> <i64 0, i64 0, i64 0, i64 1, i64 1, i64 1, i64 1, i64 1>, ptr @g1, align 64
  %v1 = load i64, ptr getelementptr (i8, ptr @g1, i64 56), align 8
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @dv_gc_collect()

define intel_ocl_bicc void @f1() {
entry:
  call void @dv_gc_collect()
  ret void
}
