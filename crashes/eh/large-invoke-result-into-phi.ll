; title: invalid output: invoke with large result + -verify-machineinstrs, "Bad machine code: Register not marked live out of predecessor", register-coalescer
; bucket: 32cfeb694431
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64 flags=-verify-machineinstrs
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %v1 = invoke <2 x i105> @f1()
          to label %bb2 unwind label %bb1

bb1:
  %v2 = landingpad { ptr, i32 }
          catch ptr null
  br label %bb2

bb2:
  %v3 = phi <2 x i105> [ zeroinitializer, %bb1 ], [ %v1, %entry ]
  %v4 = bitcast <2 x i105> %v3 to i210
  %v5 = lshr i210 %v4, 64
  %v6 = trunc i210 %v5 to i64
  %v7 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v6)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i32 @__gxx_personality_v0(...)

define <2 x i105> @f1() {
entry:
  ret <2 x i105> zeroinitializer
}
