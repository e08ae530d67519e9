; title: wrong code: byval, attributor
; bucket: faea7de186cb
; reach: off-path
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global [5 x i32] zeroinitializer

define i32 @main() {
entry:
  call void @f1(ptr byval([4 x i32]) @g1)
  ret i32 0
}

define internal void @f1(ptr byval([4 x i32]) %a1) {
entry:
  call void @llvm.memcpy.p0.p0.i32(ptr %a1, ptr @g1, i32 16, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
