; title: wrong code: preserve_allcc musttail call, back end
; bucket: 51f558892b13
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  call preserve_allcc void @f1(i32 1)
  ret i32 0
}

define preserve_allcc void @f1(i32 %a1) {
entry:
  %v1 = icmp ult i32 %a1, 1
  br i1 %v1, label %bb2, label %bb1

bb1:
  musttail call preserve_allcc void @f1(i32 0)
  ret void

bb2:
  ret void
}
