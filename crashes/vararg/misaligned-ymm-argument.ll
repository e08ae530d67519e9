; title: wrong code: dynamic-alloca with vararg, x86 isel
; bucket: 99351e6f821c
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64-v3
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  call void @f2(i32 1)
  ret i32 0
}

define void @f1(<8 x i32> %a1, ...) {
entry:
  ret void
}

define void @f2(i32 %a1) {
entry:
  %v1 = alloca i32, i32 %a1, align 4
  store i32 0, ptr %v1, align 4
  call void (<8 x i32>, ...) @f1(<8 x i32> zeroinitializer)
  ret void
}
