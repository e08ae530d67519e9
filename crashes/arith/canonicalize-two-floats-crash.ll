; title: compiler crash: SIGTRAP, x86 isel
; bucket: 902dcfc0e4a0
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: agree
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)

define i32 @main() {
entry:
  ret i32 0
}

define <2 x float> @f1() {
entry:
  %v1 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> zeroinitializer)
  ret <2 x float> %v1
}
