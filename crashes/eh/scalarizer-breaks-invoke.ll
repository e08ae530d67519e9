; title: invalid output: invoke with odd-vector + vector, "Basic Block", scalarizer
; bucket: f4427eb5a195
; reach: off-path
; config: passes=function(scalarizer) codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %v1 = invoke <1 x i32> @f1()
          to label %bb1 unwind label %bb2

bb1:
  %v2 = phi <1 x i32> [ %v1, %entry ]
  ret i32 0

bb2:
  %v3 = landingpad { ptr, i32 }
          catch ptr null
  ret i32 0
}

declare i32 @__gxx_personality_v0(...)

define <1 x i32> @f1() {
entry:
  ret <1 x i32> zeroinitializer
}
