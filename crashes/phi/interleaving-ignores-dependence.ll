; title: wrong code: -force-vector-interleave with loop, loop-vectorize
; bucket: 3a188d65ead3
; reach: off-path
; config: passes=loop-vectorize codegen=O2 cpu=x86-64 flags=-force-vector-interleave=2
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global i32 13
@g2 = global [20 x i8] c"\00\00\00\00\00\00\00\00\E0\00\00\00\00\00\00\00\00\00\00\00"

define i32 @main() {
entry:
  %v1 = load i32, ptr @g1, align 4
  br label %bb1

bb1:
  %v2 = phi i32 [ 0, %entry ], [ %v3, %bb2 ]
  %v3 = add i32 %v2, 1
  %v4 = getelementptr i8, ptr getelementptr (i8, ptr @g2, i64 1), i32 %v2
  %v5 = load i8, ptr %v4, align 1
  %v6 = icmp eq i32 %v2, %v1
  br i1 %v6, label %bb3, label %bb2

bb2:
  %v7 = add i32 %v2, 4
  %v8 = getelementptr i8, ptr getelementptr (i8, ptr @g2, i64 1), i32 %v7
  store i8 %v5, ptr %v8, align 1
  br label %bb1

bb3:
  %v9 = load i32, ptr getelementptr (i8, ptr @g2, i64 16), align 4
  %v10 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v9)
  ret i32 0
}

declare i32 @printf(ptr, ...)
