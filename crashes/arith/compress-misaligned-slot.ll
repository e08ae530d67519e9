; title: wrong code: llvm.experimental.vector.compress, x86 isel
; bucket: 6379f987abfe
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64 features=+avx2
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare <2 x i128> @llvm.experimental.vector.compress.v2i128(<2 x i128>, <2 x i1>, <2 x i128>)

define i32 @main() {
entry:
  %v1 = call <2 x i128> @f1(<2 x i1> zeroinitializer)
  ret i32 0
}

define <2 x i128> @f1(<2 x i1> %a1) {
entry:
  %v1 = call <2 x i128> @llvm.experimental.vector.compress.v2i128(<2 x i128> zeroinitializer, <2 x i1> %a1, <2 x i128> zeroinitializer)
  ret <2 x i128> %v1
}
