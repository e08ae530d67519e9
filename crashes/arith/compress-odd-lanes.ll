; title: wrong code: llvm.experimental.vector.compress, x86 isel
; bucket: 6379f987abfe
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

declare <2 x i125> @llvm.experimental.vector.compress.v2i125(<2 x i125>, <2 x i1>, <2 x i125>)

define i32 @main() {
entry:
  %v1 = call <2 x i125> @f1(<2 x i1> splat (i1 true))
  %v2 = bitcast <2 x i125> %v1 to i250
  %v3 = lshr i250 %v2, 64
  %v4 = trunc i250 %v3 to i64
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define <2 x i125> @f1(<2 x i1> %a1) {
entry:
  %v1 = call <2 x i125> @llvm.experimental.vector.compress.v2i125(<2 x i125> splat (i125 2), <2 x i1> %a1, <2 x i125> zeroinitializer)
  ret <2 x i125> %v1
}
