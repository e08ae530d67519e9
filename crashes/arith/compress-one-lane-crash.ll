; title: compiler crash: "Do not know how to scalarize the result of this operator!", x86 isel
; bucket: ad7da3a12319
; reach: supported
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

declare <1 x i32> @llvm.experimental.vector.compress.v1i32(<1 x i32>, <1 x i1>, <1 x i32>)

define <1 x i32> @f1(<1 x i1> %a1) {
entry:
  %v1 = call <1 x i32> @llvm.experimental.vector.compress.v1i32(<1 x i32> zeroinitializer, <1 x i1> %a1, <1 x i32> zeroinitializer)
  ret <1 x i32> %v1
}
