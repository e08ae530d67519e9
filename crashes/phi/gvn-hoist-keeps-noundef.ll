; title: wrong code: gvn-hoist keeps noundef on smax: undefined behaviour
; bucket: 46cd12cee38a
; reach: off-path
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: i1 %a2 = false
; counterexample: source: returns i32 poison
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: %v1 = call noundef i32 @llvm.smax.i32(i32 %a1, i32 0)
; config: passes=gvn-hoist codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.smax.i32(i32, i32)

define i32 @f1(i32 %a1, i1 %a2) {
entry:
  br i1 %a2, label %bb1, label %bb2

bb1:
  %v1 = call noundef i32 @llvm.smax.i32(i32 %a1, i32 0)
  ret i32 0

bb2:
  %v2 = call i32 @llvm.smax.i32(i32 %a1, i32 0)
  ret i32 %v2
}
