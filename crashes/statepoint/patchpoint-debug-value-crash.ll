; title: compiler crash: preserve_mostcc debug information, SIGSEGV, x86-assembly-printer
; bucket: ff342ac24d7a
; reach: supported
; config: passes=debugify codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  %v1 = call preserve_mostcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 0, i32 1, ptr null, i32 0)
  ret i32 0
}

declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
