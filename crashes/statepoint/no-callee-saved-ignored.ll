; title: wrong code: statepoint with no_callee_saved_registers, x86 isel
; bucket: e46c1a54edaa
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i32 0

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = call ptr @llvm.stacksave.p0()
  %v2 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (ptr)) @f1, i32 1, i32 0, ptr @g1, i32 0, i32 0)
  call void @llvm.stackrestore.p0(ptr %v1)
  ret i32 0
}

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare ptr addrspace(1) @dv_gc_alloc(i64) #1

declare ptr @llvm.stacksave.p0()

declare void @llvm.stackrestore.p0(ptr)

define void @f1(ptr %a1) #2 {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 32)
  store i32 0, ptr addrspace(1) %v1, align 4
  store i32 0, ptr %a1, align 4
  ret void
}

attributes #0 = { uwtable }
attributes #1 = { "gc-leaf-function" }
attributes #2 = { uwtable "no_callee_saved_registers" }
