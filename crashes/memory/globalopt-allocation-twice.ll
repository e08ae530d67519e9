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

@g1 = internal global ptr null
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f1()
  %v1 = load ptr, ptr @g1, align 8
  call void @f1()
  store i32 1, ptr %v1, align 4
  %v2 = load ptr, ptr @g1, align 8
  %v3 = load i32, ptr %v2, align 4
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1() {
entry:
  %v1 = call ptr @calloc(i64 10, i64 1)
  store ptr %v1, ptr @g1, align 8
  ret void
}

declare ptr @calloc(i64, i64) #0

attributes #0 = { allockind("alloc,zeroed") allocsize(0,1) }
