; title: wrong code: byval, globalopt
; bucket: 294ce7ee98e6
; reach: front-end
; config: passes=globalopt codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @f1, ptr null }]
@g1 = global [2 x i64] zeroinitializer
@str1 = private constant [5 x i8] c"%ld\0A\00"
@g2 = global [3 x i32] zeroinitializer

define i32 @main() {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr @g1, ptr @g2, i64 12, i1 false)
  %v1 = load i64, ptr @g1, align 8
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1() {
entry:
  call void @f2(ptr byval(i32) getelementptr (i8, ptr @g2, i64 4))
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f2(ptr byval(i32) %a1) {
entry:
  store i32 1, ptr %a1, align 4
  ret void
}
