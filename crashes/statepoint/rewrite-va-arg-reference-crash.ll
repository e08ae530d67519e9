; title: compiler crash: statepoint with va_arg, SIGSEGV, rewrite-statepoints-for-gc
; bucket: bf9e1e027ed5
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global i32

define i32 @main() #0 {
entry:
  ret i32 0
}

declare void @dv_gc_collect()

define void @f1() #0 gc "coreclr" {
entry:
  %v1 = va_arg ptr @g1, ptr addrspace(1)
  call void @dv_gc_collect()
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  ret void
}

attributes #0 = { uwtable }
