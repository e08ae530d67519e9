; title: wrong code: tailcc byval, x86 isel
; bucket: f3dc6dc62b7d
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global [5 x i32] zeroinitializer

define i32 @main() {
entry:
  call tailcc void @f1(ptr byval(ptr) align 16 @g1)
  ret i32 0
}

define tailcc void @f1(ptr byval(ptr) align 16 %a1) {
entry:
  ret void
}
