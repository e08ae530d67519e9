; title: wrong code: tail call with llvm.eh.return.i64, x86 isel
; bucket: b71368ffc455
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
  call void @f1(ptr null, i32 0, i32 0, i1 false)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @llvm.eh.return.i64(i64, ptr)

define void @f1(ptr %a1, i32 %a2, i32 %a3, i1 %a4) {
entry:
  %v1 = call i32 (ptr, ...) @printf(ptr @str1, i32 %a3)
  %v2 = icmp eq i32 %a2, 1
  br i1 %v2, label %bb4, label %bb1

bb1:
  br i1 %a4, label %bb2, label %bb3

bb2:
  call void @llvm.eh.return.i64(i64 0, ptr null)
  ret void

bb3:
  tail call void @f1(ptr null, i32 1, i32 1, i1 false)
  ret void

bb4:
  ret void
}
