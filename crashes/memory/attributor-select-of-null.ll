; title: wrong code: attributor-light-cgscc puts memory on a function: undefined behaviour
; bucket: e91086a42ce9
; reach: off-path
; counterexample: in @f1
; counterexample: ptr %a1 = buffer1
; counterexample: i1 %a2 = true
; counterexample: buffer1: 256 bytes, align 64, filled with zeros
; counterexample: source: returns
; counterexample: target: undefined behaviour: it reads memory against a call's memory, readonly, readnone or nofree attribute
; counterexample: begins at: %v2 = load i32, ptr %v1, align 4
; config: passes=attributor-light-cgscc codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1(ptr %a1, i1 %a2) {
entry:
  %v1 = select i1 %a2, ptr %a1, ptr null
  %v2 = load i32, ptr %v1, align 4
  ret void
}
