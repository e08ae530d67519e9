; title: wrong code: intel_ocl_bicc deopt with statepoint + -fixup-allow-gcptr-in-csr + -max-registers-for-gc-values, back end
; bucket: ad4d1aae0152
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64-v3 flags=-max-registers-for-gc-values=4 -fixup-allow-gcptr-in-csr
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 40)
  %v2 = call intel_ocl_bicc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f1, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %v1) ]
  %v3 = call coldcc ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %v2, i32 0, i32 0) ; (%v1, %v1)
  %v4 = load i32, ptr addrspace(1) %v3, align 4
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v4)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr addrspace(1) @dv_gc_alloc(i64) #1

declare void @dv_gc_collect()

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

define intel_ocl_bicc void @f1() #2 gc "statepoint-example" {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 0)
  %v2 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @dv_gc_collect, i32 0, i32 0, i32 0, i32 0) [ "deopt"(ptr addrspace(1) %v1) ]
  ret void
}

attributes #0 = { uwtable }
attributes #1 = { "gc-leaf-function" }
attributes #2 = { uwtable "frame-pointer"="reserved" }
