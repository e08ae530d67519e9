; title: wrong code: attributor puts noundef on a function: undefined behaviour
; bucket: 0feedba415a2
; reach: off-path
; counterexample: in @f1
; counterexample: source: returns i32 poison
; counterexample: target: undefined behaviour: a value that must be well defined breaks its promise of `range`
; counterexample: begins at: ret i32 0
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define range(i32 1, 67076096) i32 @f1() {
entry:
  ret i32 0
}
