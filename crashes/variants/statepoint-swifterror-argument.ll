; title: wrong code: statepoint with swifterror, x86 isel
; bucket: dbb7c41514c5
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = alloca swifterror ptr, align 8
  %v2 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (ptr)) @f1, i32 1, i32 0, ptr swifterror %v1, i32 0, i32 0)
  ret i32 0
}

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

define void @f1(ptr swifterror %a1) #0 {
entry:
  ret void
}

attributes #0 = { uwtable }
