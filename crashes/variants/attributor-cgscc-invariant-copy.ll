; title: wrong code: attributor-cgscc
; bucket: a391ee897024
; reach: off-path
; config: passes=cgscc(attributor-cgscc),function(dse) codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global i32 0

define i32 @main() {
entry:
  %v1 = alloca ptr, align 8
  store ptr @g1, ptr %v1, align 8
  call void @f1(ptr %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define internal void @f1(ptr %a1) {
entry:
  %v1 = load ptr, ptr %a1, align 8
  %v2 = load i32, ptr %v1, align 4
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret void
}
