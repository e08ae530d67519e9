; title: wrong code: early-cse keeps range on ctlz: more poisonous
; bucket: 62324e9ec890
; reach: front-end
; counterexample: in @f1
; counterexample: i64 %a1 = 0
; counterexample: source: returns i64 0x????????????????
; counterexample: target: returns i64 poison
; counterexample: begins at: %v2 = call i64 @llvm.ctlz.i64(i64 range(i64 1, -16) %v1, i1 false)
; config: passes=early-cse codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i64 @llvm.ctlz.i64(i64, i1)

define i64 @f1(i64 %a1) {
entry:
  %v1 = freeze i64 %a1
  %v2 = call i64 @llvm.ctlz.i64(i64 range(i64 1, -16) %v1, i1 false)
  %v3 = freeze i64 %v2
  ret i64 %v3
}
