; title: compiler crash: "Cannot select: Constant", x86 isel
; bucket: 9ddfefcb0fd6
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <2 x double> @llvm.experimental.vector.compress.v2f64(<2 x double>, <2 x i1>, <2 x double>)

define i32 @main() {
entry:
  ret i32 0
}

define <2 x double> @f1(<2 x i1> %a1) {
entry:
  %v1 = call <2 x double> @llvm.experimental.vector.compress.v2f64(<2 x double> zeroinitializer, <2 x i1> %a1, <2 x double> zeroinitializer)
  ret <2 x double> %v1
}
