; title: wrong code: odd-int with odd-vector + vector + wide-int + lshr, x86 isel
; bucket: f20e99196d6d
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global <12 x i84> <i84 0, i84 2, i84 0, i84 0, i84 0, i84 0, i84 0, i84 0, i84 0, i84 0, i84 0, i84 0>
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = load <12 x i84>, ptr @g1, align 128
  call void @f1(<12 x i84> %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(<12 x i84> %a1) {
entry:
  %v1 = bitcast <12 x i84> %a1 to i1008
  %v2 = lshr i1008 %v1, 64
  %v3 = trunc i1008 %v2 to i32
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret void
}
