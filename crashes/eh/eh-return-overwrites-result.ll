; title: wrong code: llvm.eh.return.i64, x86 isel
; bucket: 6ca8f314916b
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call i32 @f1(i1 false)
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.eh.return.i64(i64, ptr)

define i32 @f1(i1 %a1) {
entry:
  br i1 %a1, label %bb1, label %bb2

bb1:
  call void @llvm.eh.return.i64(i64 0, ptr null)
  ret i32 0

bb2:
  ret i32 1
}
