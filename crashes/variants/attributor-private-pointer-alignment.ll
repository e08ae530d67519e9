; title: wrong code: attributor keeps align !invariant.load on load: undefined behaviour
; bucket: d329cf5a8817
; reach: off-path
; counterexample: in @f2
; counterexample: source: calls @f3(i32 0)
; counterexample: target: undefined behaviour: the address is not sure to be aligned to 64 bytes
; counterexample: begins at: %v1 = load i32, ptr %a1.priv, align 64, !invariant.load !0
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal void @f1(ptr %a1) {
entry:
  %v1 = load i32, ptr %a1, align 4
  call void @f3(i32 %v1)
  ret void
}

define void @f2() {
entry:
  %v1 = alloca ptr, align 64
  store ptr null, ptr %v1, align 8
  call void @f1(ptr %v1)
  ret void
}

declare void @f3(i32)
