; title: wrong code: llvm.eh.sjlj.longjmp with llvm.eh.sjlj.setjmp + llvm.frameaddress + llvm.stacksave, stack-slot-coloring
; bucket: 5c3197ba430c
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global [5 x i64] zeroinitializer
@g2 = global double 1.000000e+00
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = call i64 @f2(i64 0, i1 false)
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr @llvm.frameaddress.p0(i32)

declare ptr @llvm.stacksave.p0()

declare i32 @llvm.eh.sjlj.setjmp(ptr)

declare void @llvm.eh.sjlj.longjmp(ptr)

define i64 @f1() {
entry:
  call void @llvm.eh.sjlj.longjmp(ptr @g1)
  ret i64 0
}

define i64 @f2(i64 %a1, i1 %a2) {
entry:
  %v1 = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %v1, ptr @g1, align 8
  %v2 = call ptr @llvm.stacksave.p0()
  store ptr %v2, ptr getelementptr (ptr, ptr @g1, i64 2), align 8
  %v3 = call i32 @llvm.eh.sjlj.setjmp(ptr @g1)
  %v4 = icmp eq i32 %v3, 0
  br i1 %v4, label %bb1, label %bb2

bb1:
  %v5 = load double, ptr @g2, align 8
  %v6 = call i64 @f1()
  %v7 = select i1 %a2, double 0.000000e+00, double %v5
  %v8 = bitcast double %v7 to i64
  %v9 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v8)
  ret i64 0

bb2:
  ret i64 %a1
}
