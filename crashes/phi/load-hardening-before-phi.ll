; title: wrong code: speculative_load_hardening, x86 isel
; bucket: 3fec7f2dc387
; reach: front-end
; config: passes=none codegen=O0 cpu=x86-64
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
  call void @f1()
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1() #0 {
entry:
  br i1 true, label %bb2, label %bb1

bb1:
  ret void

bb2:
  %v1 = phi i32 [ 0, %entry ]
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret void
}

attributes #0 = { speculative_load_hardening }
