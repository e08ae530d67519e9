; title: wrong code: llvm.experimental.vector.compress with llvm.get.active.lane.mask, instcombine
; bucket: 1b46af1bcfb0
; reach: supported
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

declare <2 x i1> @llvm.get.active.lane.mask.v2i1.i64(i64, i64)

declare <2 x i45> @llvm.experimental.vector.compress.v2i45(<2 x i45>, <2 x i1>, <2 x i45>)

define i32 @main() {
entry:
  %v1 = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i64(i64 -1, i64 1)
  %v2 = call <2 x i45> @llvm.experimental.vector.compress.v2i45(<2 x i45> zeroinitializer, <2 x i1> %v1, <2 x i45> <i45 2, i45 0>)
  %v3 = bitcast <2 x i45> %v2 to i90
  %v4 = trunc i90 %v3 to i64
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)
