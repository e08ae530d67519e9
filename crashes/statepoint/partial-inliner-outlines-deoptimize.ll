; title: invalid output: deopt with -skip-partial-inlining-cost-analysis, "experimental_deoptimize return type must match caller return type", partial-inliner
; bucket: c3899ce590ff
; reach: off-path
; config: passes=partial-inliner,function(loop-vectorize) codegen=O2 cpu=x86-64 flags=-skip-partial-inlining-cost-analysis
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  %v1 = call float @f1()
  ret i32 0
}

declare float @llvm.experimental.deoptimize.f32(...)

define float @f1() #0 {
entry:
  br i1 false, label %bb2, label %bb1

bb1:
  %v1 = call float (...) @llvm.experimental.deoptimize.f32() [ "deopt"() ]
  ret float %v1

bb2:
  ret float 0.000000e+00
}

attributes #0 = { uwtable }
