; title: wrong code: tailcc call, x86 isel
; bucket: 38aba1199c23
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
  call tailcc void @f1(ptr null, ptr null, ptr null, ptr null, i32 0, ptr null, i128 0, ptr null)
  ret i32 0
}

define tailcc void @f1(ptr %a1, ptr %a2, ptr %a3, ptr %a4, i32 %a5, ptr %a6, i128 %a7, ptr %a8) {
entry:
  ret void
}
