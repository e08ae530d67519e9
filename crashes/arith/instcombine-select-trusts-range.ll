; title: wrong code: instcombine on icmp + umin + select: more poisonous
; bucket: e97021a044ac
; reach: front-end
; counterexample: in @f1
; counterexample: i16 %a1 = 0
; counterexample: source: returns i16 1
; counterexample: target: returns i16 poison
; counterexample: begins at: %v2 = call i16 @llvm.umin.i16(i16 %a1, i16 2), !range !0
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i16 @llvm.umin.i16(i16, i16)

define i16 @f1(i16 range(i16 0, -32768) %a1) {
entry:
  %v1 = icmp sgt i16 %a1, 1
  %v2 = call i16 @llvm.umin.i16(i16 2, i16 %a1), !range !0
  %v3 = select i1 %v1, i16 %v2, i16 1
  ret i16 %v3
}

!0 = !{i16 1, i16 0}
