; title: wrong code: statepoint with large result, x86 isel
; bucket: 8e38044449eb
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(<6 x i32> ()) @f1, i32 0, i32 0, i32 0, i32 0)
  ret i32 0
}

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

define <6 x i32> @f1() #0 {
entry:
  ret <6 x i32> zeroinitializer
}

attributes #0 = { uwtable }
