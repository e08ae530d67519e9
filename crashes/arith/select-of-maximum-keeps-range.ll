; title: wrong code: instcombine keeps !range on smax: more poisonous
; bucket: 961c65498652
; reach: supported
; counterexample: in @f1
; counterexample: i3 %a1 = 0
; counterexample: source: returns i3 0
; counterexample: target: returns i3 poison
; counterexample: begins at: %v2 = call i3 @llvm.smax.i3(i3 %a1, i3 0), !range !0
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i3 @llvm.smax.i3(i3, i3)

define i3 @f1(i3 %a1) {
entry:
  %v1 = icmp sgt i3 %a1, 0
  %v2 = call i3 @llvm.smax.i3(i3 0, i3 %a1), !range !0
  %v3 = select i1 %v1, i3 %v2, i3 0
  ret i3 %v3
}

!0 = !{i3 1, i3 2}
