; title: wrong code: inline-asm with vararg + -enable-ipra, x86 isel
; bucket: 10fa07f582a3
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64-v3 flags=-enable-ipra
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  call void (<4 x i64>, ...) @f1(<4 x i64> zeroinitializer)
  call void asm "", ""()
  ret i32 0
}

define void @f1(<4 x i64> %a1, ...) {
entry:
  ret void
}
