; title: wrong code: preserve_mostcc musttail call, x86 isel
; bucket: eeab6f3b53ec
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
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
  call preserve_mostcc void @f2(i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define preserve_mostcc void @f1(i32 %a1) {
entry:
  %v1 = call i32 (ptr, ...) @printf(ptr @str1, i32 %a1)
  ret void
}

define preserve_mostcc void @f2(i32 %a1) {
entry:
  musttail call preserve_mostcc void @f1(i32 1)
  ret void
}
