; title: wrong code: half with vector + fptoui + uitofp, x86 isel
; bucket: babfd2872ef7
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64 features=+f16c
; llvm-19: wrong-code
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global <2 x i32> zeroinitializer
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = load <2 x i32>, ptr @g1, align 8
  %v2 = uitofp <2 x i32> %v1 to <2 x half>
  %v3 = fptoui <2 x half> %v2 to <2 x i32>
  %v4 = extractelement <2 x i32> %v3, i32 0
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)
