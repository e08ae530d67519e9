; title: wrong code: correlated-propagation puts nuw nsw on add: more poisonous
; bucket: 01a3449b8123
; reach: supported
; counterexample: in @f1
; counterexample: i2 %a1 = -1 (0x3)
; counterexample: source: returns i2 -2 (0x2)
; counterexample: target: returns i2 poison
; counterexample: begins at: %v2 = add nuw nsw i2 %a1, %v1
; config: passes=correlated-propagation codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i2 @f1(i2 %a1) {
entry:
  %v1 = ashr i2 %a1, 1
  %v2 = add i2 %a1, %v1
  %v3 = icmp sle i2 %v1, -2
  br i1 %v3, label %bb1, label %bb2

bb1:
  ret i2 0

bb2:
  %v4 = phi i2 [ %v2, %entry ]
  ret i2 %v4
}
