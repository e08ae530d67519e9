; title: wrong code: x86_regcallcc invoke, x86 isel
; bucket: 538d360ec75a
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [6 x i8] c"%llx\0A\00"
@_ZTIi = external constant ptr
@str2 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  call void @f1(i64 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

declare i32 @__gxx_personality_v0(...)

define void @f1(i64 %a1) personality ptr @__gxx_personality_v0 {
entry:
  %v1 = trunc i64 %a1 to i32
  invoke x86_regcallcc void @f2(i32 0, i32 0, i64 0, i32 0, i32 0, ptr addrspace(1) null, i32 0, i32 %v1)
          to label %bb1 unwind label %bb2

bb1:
  ret void

bb2:
  %v2 = landingpad { ptr, i32 }
          catch ptr null
  %v3 = call i32 (ptr, ...) @printf(ptr @str2, i64 %a1)
  ret void
}

define x86_regcallcc void @f2(i32 %a1, i32 %a2, i64 %a3, i32 %a4, i32 %a5, ptr addrspace(1) %a6, i32 %a7, i32 %a8) {
entry:
  %v1 = call i32 (ptr, ...) @printf(ptr @str1, i64 0)
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 0)
  %v3 = call ptr @__cxa_allocate_exception(i64 0)
  call void @__cxa_throw(ptr %v3, ptr @_ZTIi, ptr null)
  ret void
}
