; title: wrong code: attributor puts dereferenceable on call: undefined behaviour
; bucket: 3ad0dcc1481d
; reach: off-path
; counterexample: in @f2
; counterexample: @g2: 32 bytes, align 4, filled with zeros
; counterexample: source: returns
; counterexample: target: undefined behaviour: a value that must be well defined breaks its promise of `align`
; counterexample: begins at: call void @f1(ptr noalias nofree nonnull readnone align 4 captures(none) dereferenceable(32) undef) #1
; config: passes=attributor codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global [8 x i32]
@g2 = external global [8 x i32]

define void @f1(ptr %a1) {
entry:
  store i32 0, ptr @g2, align 4
  ret void
}

define void @f2() {
entry:
  call void @f1(ptr @g1)
  ret void
}
