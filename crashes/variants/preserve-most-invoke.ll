; title: wrong code: preserve_mostcc invoke, x86 isel
; bucket: 3d1c632cfe25
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@_ZTIj = external constant ptr
@g1 = global <2 x i128> zeroinitializer
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %v1 = load <2 x i128>, ptr @g1, align 32
  invoke preserve_mostcc void @f1()
          to label %bb1 unwind label %bb2

bb1:
  unreachable

bb2:
  %v2 = landingpad { ptr, i32 }
          catch ptr null
  %v3 = bitcast <2 x i128> %v1 to <4 x i64>
  %v4 = extractelement <4 x i64> %v3, i64 0
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i32 @__gxx_personality_v0(...)

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

define preserve_mostcc void @f1() {
entry:
  %v1 = call ptr @__cxa_allocate_exception(i64 0)
  call void @__cxa_throw(ptr %v1, ptr @_ZTIj, ptr null)
  ret void
}
