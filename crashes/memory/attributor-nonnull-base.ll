; title: wrong code: attributor puts nonnull on a function: more poisonous
; bucket: a9d83da401a3
; reach: off-path
; counterexample: in @f1
; counterexample: ptr %a1 = null
; counterexample: source: calls @use.void.ptr(ptr inttoptr (0x4))
; counterexample: target: calls @use.void.ptr(ptr poison)
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.void.ptr(ptr)

define void @f1(ptr %a1) {
entry:
  %v1 = getelementptr nuw i32, ptr %a1, i64 1
  call void @use.void.ptr(ptr %v1)
  ret void
}
