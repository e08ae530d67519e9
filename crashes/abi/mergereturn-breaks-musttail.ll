; title: invalid output: "musttail call must precede a ret with an optional bitcast", mergereturn
; bucket: fec9c948a1f0
; reach: off-path
; config: passes=function(mergereturn) codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-input
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare void @f1()

define void @f2() {
entry:
  br i1 false, label %bb2, label %bb1

bb1:
  musttail call void @f1()
  ret void

bb2:
  ret void
}
