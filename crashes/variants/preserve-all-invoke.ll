; title: wrong code: preserve_allcc invoke, x86 isel
; bucket: 1d2f903e0591
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@_ZTIi = external constant ptr
@g1 = global i32 0
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %v1 = load i32, ptr @g1, align 4
  invoke preserve_allcc void @f1()
          to label %bb2 unwind label %bb1

bb1:
  %v2 = landingpad { ptr, i32 }
          catch ptr null
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret i32 0

bb2:
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i32 @__gxx_personality_v0(...)

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

define preserve_allcc void @f1() {
entry:
  %v1 = call ptr @__cxa_allocate_exception(i64 0)
  call void @__cxa_throw(ptr %v1, ptr @_ZTIi, ptr null)
  ret void
}
