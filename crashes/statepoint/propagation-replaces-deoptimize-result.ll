; title: invalid output: deopt, "calls to experimental_deoptimize must be followed by a return of the value computed by experimental_deoptimize", correlated-propagation
; bucket: e348215f677a
; reach: supported
; config: passes=function(correlated-propagation) codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @llvm.experimental.deoptimize.i1(...)

define i1 @f1() #0 {
entry:
  %v1 = call i1 (...) @llvm.experimental.deoptimize.i1() [ "deopt"(i32 0, i64 0) ], !range !0
  ret i1 %v1
}

attributes #0 = { uwtable }

!0 = !{i1 true, i1 false}
