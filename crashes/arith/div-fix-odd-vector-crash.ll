; title: compiler crash: "Do not know how to widen the result of this operator!", x86 isel
; bucket: 7d89fe303074
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call <3 x i32> @llvm.sdiv.fix.v3i32(<3 x i32> zeroinitializer, <3 x i32> splat (i32 1), i32 0)
  %v2 = trunc <3 x i32> %v1 to <3 x i9>
  %v3 = bitcast <3 x i9> %v2 to i27
  %v4 = zext i27 %v3 to i32
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare <3 x i32> @llvm.sdiv.fix.v3i32(<3 x i32>, <3 x i32>, i32)
