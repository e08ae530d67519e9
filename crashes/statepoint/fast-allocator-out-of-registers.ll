; title: compiler crash: preserve_nonecc derived-pointer with statepoint + -max-registers-for-gc-values, "<unknown>:N:N: ran out of registers during register allocation", fast-register-allocator
; bucket: 7dd3f55d8dcb
; reach: off-path
; config: passes=none codegen=O0 cpu=x86-64 flags=-max-registers-for-gc-values=4
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 0)
  %v2 = call ptr addrspace(1) @dv_gc_alloc(i64 0)
  %v3 = call preserve_nonecc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f1, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %v2, ptr addrspace(1) %v1) ]
  %v4 = call coldcc ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %v3, i32 1, i32 0) ; (%v1, %v2)
  ret i32 0
}

declare ptr addrspace(1) @dv_gc_alloc(i64) #1

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

define preserve_nonecc void @f1() #0 {
entry:
  ret void
}

attributes #0 = { uwtable }
attributes #1 = { "gc-leaf-function" }
