; title: compiler crash: -slp-min-tree-size with -slp-threshold, SIGTRAP, slp-vectorizer
; bucket: 08495a20b6c3
; reach: off-path
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64 flags=-slp-min-tree-size=1 -slp-threshold=-5
; llvm-19: agree
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call ptr addrspace(1) @dv_gc_alloc(i64 40)
  store i32 0, ptr addrspace(1) %v1, align 4
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 0)
  %v3 = getelementptr i8, ptr addrspace(1) %v1, i32 4
  store i32 0, ptr addrspace(1) %v3, align 4
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr addrspace(1) @dv_gc_alloc(i64) #0

attributes #0 = { "gc-leaf-function" }
