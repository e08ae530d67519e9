; title: wrong code: invoke with odd-int, machine-cse
; bucket: b475b8d73460
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@_ZTIi = external constant ptr
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = call i121 @f1(i32 1, i121 -1329227995784915863680435023425568769)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i32 @__gxx_personality_v0(...)

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

define range(i121 0, 23048544564024868581720938416944315) i121 @f1(i32 %a1, i121 %a2) personality ptr @__gxx_personality_v0 {
entry:
  %v1 = icmp eq i32 %a1, 0
  br i1 %v1, label %bb4, label %bb1

bb1:
  %v2 = invoke i121 @f1(i32 0, i121 0)
          to label %bb2 unwind label %bb3

bb2:
  ret i121 %v2

bb3:
  %v3 = landingpad { ptr, i32 }
          catch ptr null
  %v4 = lshr i121 %a2, 64
  %v5 = trunc i121 %v4 to i64
  %v6 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v5)
  ret i121 0

bb4:
  %v7 = call ptr @__cxa_allocate_exception(i64 0)
  call void @__cxa_throw(ptr %v7, ptr @_ZTIi, ptr null)
  ret i121 0
}
