; title: compiler crash: x86_vectorcallcc call, SIGSEGV, x86-fp-stackifier
; bucket: 0f7360e61fff
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define x86_vectorcallcc void @f1(x86_fp80 %a1) {
entry:
  %v1 = bitcast x86_fp80 %a1 to i80
  %v2 = trunc i80 %v1 to i32
  call void @f2(i32 %v2)
  ret void
}

declare void @f2(i32)
