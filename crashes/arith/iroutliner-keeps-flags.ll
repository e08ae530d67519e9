; title: wrong code: iroutliner keeps nneg on zext: more poisonous
; bucket: 3925e1b7be9f
; reach: off-path
; counterexample: in @f1
; counterexample: source: returns i64 4294967116 (0xffffff4c)
; counterexample: target: returns i64 poison
; counterexample: begins at: %v1 = zext nneg i32 %0 to i64
; config: passes=iroutliner codegen=O2 cpu=x86-64 flags=-ir-outlining-no-cost
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @f1() {
entry:
  %v1 = zext nneg i32 0 to i64
  %v2 = add i64 %v1, 0
  %v3 = zext i32 -180 to i64
  %v4 = add i64 %v3, %v2
  ret i64 %v4
}
