; title: wrong code: invoke with -optimize-regalloc, dead-mi-elimination
; bucket: a0da26009cea
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-optimize-regalloc=0
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@_ZTIl = external constant ptr
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 16)
  %v2 = call ptr @__cxa_allocate_exception(i64 0)
  invoke void @__cxa_throw(ptr %v2, ptr @_ZTIl, ptr null)
          to label %bb1 unwind label %bb2

bb1:
  unreachable

bb2:
  %v3 = landingpad { ptr, i32 }
          catch ptr null
  %v4 = load i32, ptr addrspace(1) %v1, align 4
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr addrspace(1) @dv_gc_alloc(i64) #0

declare i32 @__gxx_personality_v0(...)

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

attributes #0 = { "gc-leaf-function" }
