; title: compiler crash: deopt with -fast-isel, SIGSEGV, peephole-opt
; bucket: 56e8c1496897
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-fast-isel
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ]
  ret i32 0
}

declare void @llvm.experimental.guard(i1, ...)

attributes #0 = { uwtable }
