; title: compiler crash: statepoint with speculative_load_hardening, "Unexpected loading branch or call!", x86-speculative-load-hardening
; bucket: 26d8f836551a
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 gc "statepoint-example" {
entry:
  call void @dv_gc_collect()
  ret i32 0
}

declare void @dv_gc_collect()

attributes #0 = { speculative_load_hardening uwtable }
