; title: invalid output: deopt, "experimental_deoptimize return type must match caller return type", deadargelim
; bucket: 79e2b4440b4b
; reach: supported
; config: passes=function(make-guards-explicit),deadargelim codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  ret i32 0
}

declare void @llvm.experimental.guard(i1, ...)

define internal i32 @f1() #0 {
entry:
  call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ]
  ret i32 0
}

attributes #0 = { uwtable }
