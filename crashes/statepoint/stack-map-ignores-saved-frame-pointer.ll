; title: wrong code: ghccc statepoint, x86 isel
; bucket: 2f4530aa0e18
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 32)
  %v2 = insertelement <4 x ptr addrspace(1)> poison, ptr addrspace(1) %v1, i32 0
  %v3 = shufflevector <4 x ptr addrspace(1)> %v2, <4 x ptr addrspace(1)> poison, <4 x i32> zeroinitializer
  %v4 = call ghccc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @f1, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(<4 x ptr addrspace(1)> %v3) ]
  %v5 = call coldcc <4 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v4p1(token %v4, i32 0, i32 0) ; (%v3, %v3)
  %v6 = extractelement <4 x ptr addrspace(1)> %v5, i32 2
  %v7 = load i32, ptr addrspace(1) %v6, align 4
  %v8 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v7)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare void @dv_gc_collect()

declare ptr addrspace(1) @dv_gc_alloc(i64) #1

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare <4 x ptr addrspace(1)> @llvm.experimental.gc.relocate.v4p1(token, i32, i32)

define ghccc void @f1() #0 {
entry:
  call void @dv_gc_collect()
  ret void
}

attributes #0 = { uwtable }
attributes #1 = { "gc-leaf-function" }
