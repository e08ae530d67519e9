; title: compiler crash: deopt with sspreq, SIGSEGV, live-variable-analysis
; bucket: 89e91552a5be
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  ret i32 0
}

declare void @llvm.experimental.guard(i1, ...)

define i32 @f1() #1 {
entry:
  call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ]
  ret i32 0
}

attributes #0 = { uwtable }
attributes #1 = { sspreq uwtable }
