; title: compiler crash: llvm.experimental.constrained.fcmps, "Do not know how to expand the result of this operator!", x86 isel
; bucket: 894ca29d3fba
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare <2 x i1> @llvm.experimental.constrained.fcmps.v2f128(<2 x fp128>, <2 x fp128>, metadata, metadata)

define void @f1() #0 {
entry:
  %v1 = call <2 x i1> @llvm.experimental.constrained.fcmps.v2f128(<2 x fp128> zeroinitializer, <2 x fp128> zeroinitializer, metadata !"uno", metadata !"fpexcept.strict")
  ret void
}

attributes #0 = { strictfp }
