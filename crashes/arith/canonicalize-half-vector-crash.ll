; title: compiler crash: "Cannot select: fcanonicalize", x86 isel
; bucket: c5becf5adfac
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <8 x half> @llvm.canonicalize.v8f16(<8 x half>)

define i32 @main() {
entry:
  ret i32 0
}

define <8 x half> @f1() {
entry:
  %v1 = call <8 x half> @llvm.canonicalize.v8f16(<8 x half> zeroinitializer)
  ret <8 x half> %v1
}
