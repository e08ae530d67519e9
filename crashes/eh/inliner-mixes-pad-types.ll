; title: invalid output: statepoint with invoke, "The landingpad instruction should have a consistent result type inside a...", inline
; bucket: 5da18a3cfd3b
; reach: front-end
; config: passes=default<O2> codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 personality ptr @__gxx_personality_v0 {
entry:
  invoke void @f2()
          to label %bb1 unwind label %bb2

bb1:
  ret i32 0

bb2:
  %v1 = landingpad { ptr, i32 }
          cleanup
  ret i32 0
}

declare ptr addrspace(1) @dv_gc_alloc(i64) #1

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare i32 @__gxx_personality_v0(...)

define void @f1() #0 {
entry:
  ret void
}

define void @f2() #0 gc "statepoint-example" personality ptr @__gxx_personality_v0 {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 0)
  %v2 = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f1, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %v1) ]
          to label %bb1 unwind label %bb2

bb1:
  ret void

bb2:
  %v3 = landingpad token
          catch ptr null
  ret void
}

attributes #0 = { uwtable }
attributes #1 = { "gc-leaf-function" }
