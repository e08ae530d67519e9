; title: wrong code: tailcc musttail call, x86 isel
; bucket: 356020cf59bc
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call tailcc void @f1()
  ret i32 0
}

declare i32 @printf(ptr, ...)

define tailcc void @f1() {
entry:
  musttail call tailcc void @f2(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1)
  ret void
}

define tailcc void @f2(i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7) {
entry:
  %v1 = call i32 (ptr, ...) @printf(ptr @str1, i32 %a7)
  ret void
}
