; title: compiler crash: "Cannot select: llround", x86 isel
; bucket: 12bce2242f43
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global [11 x i32] zeroinitializer

define i32 @main() {
entry:
  %v1 = call i64 @llvm.llround.i64.f16(half 0xH0000)
  %v2 = trunc i64 %v1 to i32
  store i32 %v2, ptr getelementptr (i8, ptr @g1, i64 38), align 2
  ret i32 0
}

declare i64 @llvm.llround.i64.f16(half)
