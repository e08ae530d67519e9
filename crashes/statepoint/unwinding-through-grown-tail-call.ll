; title: wrong code: tailcc tail call with deopt + statepoint + byval, x86 isel
; bucket: 88aa7b19d502
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global [2 x i64] zeroinitializer

define i32 @main() #0 {
entry:
  call void @f3(i32 1)
  ret i32 0
}

declare void @dv_gc_collect()

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

define tailcc void @f1(ptr byval([2 x i64]) %a1) #0 {
entry:
  call void @dv_gc_collect()
  ret void
}

define tailcc void @f2() #0 {
entry:
  tail call tailcc void @f1(ptr byval([2 x i64]) @g1)
  ret void
}

define void @f3(i32 %a1) #0 gc "statepoint-example" {
entry:
  %v1 = call tailcc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f2, i32 0, i32 0, i32 0, i32 0) [ "deopt"(i32 %a1) ]
  ret void
}

attributes #0 = { uwtable }
