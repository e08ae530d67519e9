; title: wrong code: attributor on call + store: undefined behaviour
; bucket: 19c768219196
; reach: off-path
; counterexample: in @f1
; counterexample: source: returns
; counterexample: target: undefined behaviour: the address is not sure to be aligned to 4 bytes
; counterexample: begins at: store i32 0, ptr %v1.h2s, align 4
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @calloc(i64, i64) #0

define void @f1() {
entry:
  %v1 = call ptr @calloc(i64 20, i64 1)
  store i32 0, ptr %v1, align 4
  ret void
}

attributes #0 = { allockind("alloc,zeroed") allocsize(0,1) }
