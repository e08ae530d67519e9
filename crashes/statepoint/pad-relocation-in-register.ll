; title: wrong code: statepoint with invoke + -max-registers-for-gc-values + -use-registers-for-gc-values-in-landing-pad, back end
; bucket: 0282c0473e84
; reach: off-path
; config: passes=none codegen=O0 cpu=x86-64 flags=-max-registers-for-gc-values=16 -use-registers-for-gc-values-in-landing-pad
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@_ZTIl = external constant ptr
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() #0 gc "statepoint-example" personality ptr @__gxx_personality_v0 {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 32)
  %v2 = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f1, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %v1) ]
          to label %bb2 unwind label %bb1

bb1:
  %v3 = landingpad token
          catch ptr null
  %v4 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %v3, i32 0, i32 0) ; (%v1, %v1)
  %v5 = load i32, ptr addrspace(1) %v4, align 4
  %v6 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v5)
  ret i32 0

bb2:
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

declare i32 @__gxx_personality_v0(...)

declare ptr addrspace(1) @dv_gc_alloc(i64) #1

declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

define void @f1() #0 {
entry:
  %v1 = call ptr @__cxa_allocate_exception(i64 0)
  call void @__cxa_throw(ptr %v1, ptr @_ZTIl, ptr null)
  ret void
}

attributes #0 = { uwtable }
attributes #1 = { "gc-leaf-function" }
