; title: wrong code: x86_regcallcc tail call with no_callee_saved_registers, x86 isel
; bucket: 637a5cb4de0e
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define x86_regcallcc i128 @f1(i128 %a1, i128 %a2, i128 %a3, i128 %a4) {
entry:
  call void @f2()
  ret i128 %a4
}

define i32 @main() {
entry:
  %v1 = call x86_regcallcc i128 @f1(i128 0, i128 0, i128 0, i128 0)
  %v2 = lshr i128 %v1, 64
  %v3 = trunc i128 %v2 to i32
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f2() {
entry:
  tail call void @f4()
  ret void
}

define x86_regcallcc void @f3(i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i128 %a6, i32 %a7) {
entry:
  ret void
}

define void @f4() #0 {
entry:
  call x86_regcallcc void @f3(i32 0, i32 0, i32 0, i32 0, i32 0, i128 0, i32 1)
  ret void
}

attributes #0 = { "no_callee_saved_registers" }
