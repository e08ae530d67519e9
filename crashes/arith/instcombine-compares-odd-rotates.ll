; title: wrong code: instcombine on icmp eq + fshl: wrong result
; bucket: 24d0a696ee22
; reach: front-end
; counterexample: in @f1
; counterexample: i5 %a1 = -16 (0x10)
; counterexample: i5 %a2 = 2
; counterexample: source: returns i1 false
; counterexample: target: returns i1 true
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i5 @llvm.fshl.i5(i5, i5, i5)

define i1 @f1(i5 %a1, i5 %a2) {
entry:
  %v1 = call i5 @llvm.fshl.i5(i5 %a1, i5 %a1, i5 %a1)
  %v2 = call i5 @llvm.fshl.i5(i5 %a2, i5 %a2, i5 %a2)
  %v3 = icmp eq i5 %v2, %v1
  ret i1 %v3
}
