; title: wrong code: invoke with llvm.eh.return.i64, x86 isel
; bucket: d3f4474e9499
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [9 x i8] c"%ld %ld\0A\00"

define i32 @main() {
entry:
  call void @f2()
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i32 @__gxx_personality_v0(...)

declare void @llvm.eh.return.i64(i64, ptr)

define void @f1() {
entry:
  ret void
}

define void @f2() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @f1()
          to label %bb1 unwind label %bb2

bb1:
  %v1 = tail call i32 (ptr, ...) @printf(ptr @str1, i64 0, i64 1)
  ret void

bb2:
  %v2 = landingpad { ptr, i32 }
          catch ptr null
  call void @llvm.eh.return.i64(i64 0, ptr null)
  ret void
}
