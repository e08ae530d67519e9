; title: wrong code: dynamic-alloca, x86 isel
; bucket: 3b68e3bc2b0e
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i64 1
@g2 = global [5 x i64] zeroinitializer
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  call void @f1(i64 0, i64 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr @llvm.frameaddress.p0(i32)

declare ptr @llvm.stacksave.p0()

declare i32 @llvm.eh.sjlj.setjmp(ptr)

declare void @llvm.eh.sjlj.longjmp(ptr)

declare void @llvm.stackrestore.p0(ptr)

define void @f1(i64 %a1, i64 %a2) {
entry:
  call void @f3(i64 0, i64 0, i64 1)
  ret void
}

define i32 @f2() {
entry:
  call void @llvm.eh.sjlj.longjmp(ptr @g2)
  ret i32 0
}

define void @f3(i64 %a1, i64 %a2, i64 %a3) {
entry:
  %v1 = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %v1, ptr @g2, align 8
  %v2 = call ptr @llvm.stacksave.p0()
  store ptr %v2, ptr getelementptr (i8, ptr @g2, i64 16), align 8
  %v3 = call i32 @llvm.eh.sjlj.setjmp(ptr @g2)
  %v4 = icmp eq i32 %v3, 0
  br i1 %v4, label %bb1, label %bb2

bb1:
  %v5 = load i64, ptr @g1, align 8
  %v6 = call ptr @llvm.stacksave.p0()
  %v7 = alloca i64, i64 %a3, align 8
  store i64 %a1, ptr %v7, align 8
  %v8 = call i32 @f2()
  %v9 = call i32 (ptr, ...) @printf(ptr @str1, i64 0)
  %v10 = load i64, ptr %v7, align 8
  call void @llvm.stackrestore.p0(ptr %v6)
  %v11 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v10)
  call void @f1(i64 %v5, i64 %a1)
  ret void

bb2:
  %v12 = call i32 (ptr, ...) @printf(ptr @str1, i64 %a2)
  ret void
}
