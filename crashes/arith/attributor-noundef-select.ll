; title: wrong code: attributor puts noundef on a function: undefined behaviour
; bucket: 60e2cc0acc6a
; reach: off-path
; counterexample: in @f1
; counterexample: i1 %a1 = poison
; counterexample: source: returns i32 poison
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: ret i32 %v1
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f1(i1 %a1) {
entry:
  %v1 = select i1 %a1, i32 0, i32 1
  ret i32 %v1
}
