; title: invalid output: deopt, "calls to experimental_deoptimize must be followed by a return", mergereturn
; bucket: 2b5f90446974
; reach: off-path
; config: passes=function(mergereturn) codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-input
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  ret i32 0
}

declare i32 @llvm.experimental.deoptimize.i32(...)

define i32 @f1() #0 {
entry:
  br i1 false, label %bb2, label %bb1

bb1:
  %v1 = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %v1

bb2:
  ret i32 0
}

attributes #0 = { uwtable }
