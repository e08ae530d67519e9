; title: wrong code: win64cc invoke, x86 isel
; bucket: ead1b60c6527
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
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f2(i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

declare i32 @__gxx_personality_v0(...)

define win64cc void @f1() {
entry:
  %v1 = call ptr @__cxa_allocate_exception(i64 0)
  call void @__cxa_throw(ptr %v1, ptr @_ZTIi, ptr null)
  ret void
}

define void @f2(i32 %a1) personality ptr @__gxx_personality_v0 {
entry:
  invoke win64cc void @f1()
          to label %bb1 unwind label %bb2

bb1:
  ret void

bb2:
  %v1 = landingpad { ptr, i32 }
          catch ptr null
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %a1)
  ret void
}
