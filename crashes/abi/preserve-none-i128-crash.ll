; title: compiler crash: preserve_nonecc call, SIGSEGV, x86 isel
; bucket: 0598ddc16404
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

define void @f1() {
entry:
  call preserve_nonecc void @f2(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, ptr null, i32 0, i32 0, i32 0, i128 0)
  ret void
}

declare preserve_nonecc void @f2(i32, i32, i32, i32, i32, i32, i32, ptr, i32, i32, i32, i128)
