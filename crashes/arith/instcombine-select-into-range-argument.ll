; title: wrong code: instcombine keeps range on sadd.sat: more poisonous
; bucket: 0f047af71de7
; reach: front-end
; counterexample: in @f1
; counterexample: i16 %a1 = 0
; counterexample: source: returns i16 -32768 (0x8000)
; counterexample: target: returns i16 poison
; counterexample: begins at: %0 = call i16 @llvm.sadd.sat.i16(i16 range(i16 1, 0) %a1, i16 -32768)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i16 @llvm.sadd.sat.i16(i16, i16)

define i16 @f1(i16 %a1) {
entry:
  %v1 = icmp ne i16 %a1, 0
  %v2 = select i1 %v1, i16 %a1, i16 -32767
  %v3 = call i16 @llvm.sadd.sat.i16(i16 range(i16 1, 0) %v2, i16 -32768)
  ret i16 %v3
}
