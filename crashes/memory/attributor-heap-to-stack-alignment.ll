; title: wrong code: llvm.memset, attributor
; bucket: 155eff846638
; reach: off-path
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  %v1 = call ptr @malloc(i64 48)
  call void @llvm.memset.p0.i32(ptr align 16 %v1, i8 0, i32 32, i1 false)
  ret i32 0
}

declare ptr @malloc(i64) #0

declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

attributes #0 = { allockind("alloc,uninitialized") allocsize(0) }
