; title: wrong code: odd-int with odd-vector + vector, instcombine
; bucket: fc1e379c48f0
; reach: supported
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  call void @f1()
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1() {
entry:
  %v1 = bitcast <8 x i24> <i24 0, i24 0, i24 2, i24 0, i24 0, i24 0, i24 0, i24 0> to <3 x i64>
  %v2 = extractelement <3 x i64> %v1, i64 0
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v2)
  ret void
}
