; title: invalid output: "musttail call must precede a ret with an optional bitcast", tailcallelim
; bucket: 180d27ffeb44
; reach: front-end
; config: passes=function(tailcallelim) codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define i32 @f1() {
entry:
  br i1 false, label %bb2, label %bb1

bb1:
  %v1 = call i32 @f1()
  ret i32 0

bb2:
  %v2 = musttail call i32 @f2()
  ret i32 %v2
}

declare i32 @f2()
