; title: verifier mismatch: should reject statepoint-elementtype, verifier
; bucket: 671ea4bc530a
; reach: supported
; config: passes=default<O2> codegen=O2 cpu=x86-64
; expect-verifier: reject statepoint-elementtype
; llvm-19: verifier-mismatch
; llvm-20: verifier-mismatch
; llvm-21: verifier-mismatch
; llvm-22: verifier-mismatch
; llvm-23: verifier-mismatch
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [6 x i8] c"%llx\0A\00"

declare i32 @printf(ptr, ...) #0

declare token @llvm.experimental.gc.statepoint.p0(i64 immarg, i32 immarg, ptr, i32 immarg, i32 immarg, ...)

declare i64 @llvm.experimental.gc.result.i64(token) #1

declare ptr addrspace(1) @dv_gc_alloc(i64) #0

declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32 immarg, i32 immarg) #1

define void @rule(i64 %0) #2 gc "coreclr" {
  %2 = call i32 (ptr, ...) @printf(ptr @format, i64 %0)
  %3 = call ptr addrspace(1) @dv_gc_alloc(i64 32)
  store <4 x i64> <i64 86195, i64 97897, i64 833, i64 88088>, ptr addrspace(1) %3, align 8
  %4 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr @callee.1, i32 1, i32 0, i32 455205226, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %3) ]
  %5 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %4, i32 0, i32 0) ; (%3, %3)
  %6 = call i64 @llvm.experimental.gc.result.i64(token %4)
  %7 = call i32 (ptr, ...) @printf(ptr @format, i64 %6)
  %8 = load i64, ptr addrspace(1) %5, align 8
  %9 = call i32 (ptr, ...) @printf(ptr @format, i64 %8)
  ret void
}

define internal i64 @callee.1(i32 %0) #2 {
  %2 = zext i32 %0 to i64
  %3 = call i32 (ptr, ...) @printf(ptr @format, i64 %2)
  ret i64 -402240844125880477
}

attributes #0 = { "gc-leaf-function" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { noinline uwtable }
