; title: wrong code: globalopt
; bucket: e5c9a475b726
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
@g1 = global { i32, i32, i32 } { i32 0, i32 0, i32 5327 }
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = load i32, ptr getelementptr (i8, ptr @g1, i64 3), align 1
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1() {
entry:
  store i32 0, ptr @g1, align 4
  %v1 = load i32, ptr getelementptr (i8, ptr @g1, i64 6), align 2
  store i32 %v1, ptr @g1, align 4
  ret void
}
