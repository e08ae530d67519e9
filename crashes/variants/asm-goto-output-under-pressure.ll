; title: wrong code: callbr with va_arg + vararg, early-machinelicm
; bucket: 750ff0aec196
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global i32 0
@g2 = global i32 0
@g3 = global i32 0

define i32 @main() {
entry:
  call void (i8, ...) @f1(i8 1, i32 1, i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.va_start.p0(ptr)

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)

define void @f1(i8 %a1, ...) {
entry:
  %v1 = alloca { i32, ptr, ptr }, align 8
  call void @llvm.va_start.p0(ptr %v1)
  br label %bb1

bb1:
  %v2 = va_arg ptr %v1, i32
  %v3 = callbr i32 asm "xorl $1, $0\0Ajz ${3:l}", "=&r,r,0,!i,~{flags}"(i32 %v2, i32 0) #0
          to label %bb2 [label %bb3]

bb2:
  callbr void asm "btl $1, $0\0Ajnc ${2:l}", "r,r,!i,~{flags}"(i32 0, i32 0) #0
          to label %bb3 [label %bb1]

bb3:
  %v4 = phi i8 [ %a1, %bb7 ], [ 0, %bb2 ], [ 0, %bb1 ]
  %v5 = icmp ult i8 %v4, 1
  store i32 0, ptr @g1, align 4
  call void @llvm.memmove.p0.p0.i32(ptr @g3, ptr @g2, i32 1, i1 false)
  br i1 %v5, label %bb4, label %bb8

bb4:
  switch i8 2, label %bb7 [
    i8 0, label %bb5
    i8 2, label %bb6
  ]

bb5:
  br label %bb7

bb6:
  br label %bb7

bb7:
  %v6 = phi i32 [ 0, %bb4 ], [ 1, %bb5 ], [ %v3, %bb6 ]
  %v7 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v6)
  br label %bb3

bb8:
  ret void
}

attributes #0 = { nounwind }
