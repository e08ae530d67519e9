; title: wrong code: llvm.eh.sjlj.longjmp with llvm.eh.sjlj.setjmp + llvm.frameaddress + llvm.stacksave, x86 isel
; bucket: 124b5330dc2b
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i32 0
@g2 = global <4 x i32> zeroinitializer
@g3 = global [5 x i64] zeroinitializer
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = call i32 @f2(i32 1, i1 false)
  ret i32 %v1
}

declare i32 @printf(ptr, ...)

declare ptr @llvm.frameaddress.p0(i32)

declare ptr @llvm.stacksave.p0()

declare i32 @llvm.eh.sjlj.setjmp(ptr)

declare void @llvm.eh.sjlj.longjmp(ptr)

define i64 @f1() {
entry:
  %v1 = load i32, ptr @g1, align 4
  store i32 1, ptr @g1, align 4
  %v2 = icmp eq i32 %v1, 0
  br i1 %v2, label %bb1, label %bb2

bb1:
  call void @llvm.eh.sjlj.longjmp(ptr @g3)
  ret i64 0

bb2:
  ret i64 0
}

define i32 @f2(i32 %a1, i1 %a2) {
entry:
  br i1 %a2, label %bb2, label %bb1

bb1:
  %v1 = add i32 1, %a1
  %v2 = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %v2, ptr @g3, align 8
  %v3 = call ptr @llvm.stacksave.p0()
  store ptr %v3, ptr getelementptr (i8, ptr @g3, i64 16), align 8
  %v4 = call i32 @llvm.eh.sjlj.setjmp(ptr @g3)
  %v5 = load volatile <4 x i32>, ptr @g2, align 16
  %v6 = call i64 @f1()
  %v7 = bitcast <4 x i32> %v5 to <2 x i64>
  %v8 = extractelement <2 x i64> %v7, i64 0
  %v9 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v8)
  br label %bb2

bb2:
  %v10 = phi i32 [ 0, %entry ], [ %v1, %bb1 ]
  ret i32 %v10
}
