; title: compiler crash: win64cc byval, SIGABRT, x86 isel
; bucket: feb95c3d3475
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define win64cc void @f1(ptr byval(i32) %a1) {
entry:
  musttail call win64cc void @f2(ptr byval(i32) null)
  ret void
}

declare win64cc void @f2(ptr byval(i32))
