; title: invalid output: musttail call, "cannot guarantee tail call due to mismatched calling conv", tailcallelim
; bucket: 71a405dac958
; reach: front-end
; config: passes=default<O2> codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i1 true
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call i32 @f2()
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define i32 @f1() #0 {
entry:
  ret i32 0
}

define internal i32 @f2() #0 {
entry:
  %v1 = load volatile i1, ptr @g1, align 1
  br i1 %v1, label %bb2, label %bb1

bb1:
  %v2 = call i32 @f2()
  ret i32 1

bb2:
  %v3 = musttail call i32 @f1()
  ret i32 %v3
}

attributes #0 = { noinline }
