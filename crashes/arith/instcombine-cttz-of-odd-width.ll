; title: wrong code: instcombine on and + ctlz + sub + xor: wrong result
; bucket: 0ee954c9054b
; reach: front-end
; counterexample: in @f1
; counterexample: i3 %a1 = 2
; counterexample: source: returns i3 3
; counterexample: target: returns i3 1
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i3 @llvm.ctlz.i3(i3, i1)

define i3 @f1(i3 %a1) {
entry:
  %v1 = sub i3 0, %a1
  %v2 = and i3 %a1, %v1
  %v3 = call i3 @llvm.ctlz.i3(i3 %v2, i1 true)
  %v4 = xor i3 %v3, 2
  ret i3 %v4
}
