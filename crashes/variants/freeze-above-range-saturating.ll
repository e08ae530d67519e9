; title: wrong code: instcombine keeps range on sadd.sat: more poisonous
; bucket: 71c5df449495
; reach: front-end
; counterexample: in @f1
; counterexample: i16 %a1 = 0
; counterexample: i16 %a2 = 0
; counterexample: source: returns i16 0x????
; counterexample: target: returns i16 poison
; counterexample: begins at: %v1 = call i16 @llvm.sadd.sat.i16(i16 range(i16 1, 0) %a2.fr, i16 noundef %a1)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i16 @llvm.sadd.sat.i16(i16, i16)

define i16 @f1(i16 %a1, i16 %a2) {
entry:
  %v1 = call i16 @llvm.sadd.sat.i16(i16 range(i16 1, 0) %a2, i16 noundef %a1)
  %v2 = freeze i16 %v1
  ret i16 %v2
}
