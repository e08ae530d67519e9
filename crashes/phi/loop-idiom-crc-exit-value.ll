; title: wrong code: and with loop + lshr + select + xor, loop-idiom
; bucket: d5412b70716d
; reach: supported
; config: passes=loop-idiom codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call i32 @f1()
  ret i32 0
}

declare i32 @printf(ptr, ...)

define i32 @f1() {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v8, %bb1 ]
  %v2 = phi i32 [ 0, %entry ], [ %v7, %bb1 ]
  %v3 = and i32 %v2, 1
  %v4 = icmp eq i32 %v3, 0
  %v5 = lshr i32 %v2, 1
  %v6 = xor i32 %v5, 0
  %v7 = select i1 %v4, i32 %v5, i32 %v6
  %v8 = add i32 %v1, 1
  %v9 = icmp ult i32 %v1, 7
  br i1 %v9, label %bb1, label %bb2

bb2:
  %v10 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v8)
  ret i32 %v7
}
