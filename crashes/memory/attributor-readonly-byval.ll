; title: wrong code: byval, inline
; bucket: 87d17143d0cd
; reach: off-path
; config: passes=attributor,default<O2> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"
@g1 = global { i64, i32 } { i64 900, i32 0 }
@g2 = global { i64, i32 } zeroinitializer

define i32 @main() {
entry:
  call void @f2(ptr byval({ i64, i32 }) @g1)
  %v1 = load i64, ptr @g1, align 8
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(ptr %a1, ptr %a2) #0 {
entry:
  store i64 0, ptr %a1, align 8
  store { i64, i32 } zeroinitializer, ptr %a2, align 8
  ret void
}

define void @f2(ptr byval({ i64, i32 }) %a1) {
entry:
  call void @f1(ptr %a1, ptr @g2)
  ret void
}

attributes #0 = { noinline }
