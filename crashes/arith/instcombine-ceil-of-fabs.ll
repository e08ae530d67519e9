; title: wrong code: instcombine on ceil + fabs: more poisonous
; bucket: 59c817780dd8
; reach: front-end
; counterexample: in @f1
; counterexample: fp128 %a1 = -3.36210314311209350626267781732175196e-4932 (0x8000ffffffffffffffffffffffffffff)
; counterexample: source: returns fp128 1 (0x3fff0000000000000000000000000000)
; counterexample: target: returns fp128 poison
; counterexample: begins at: ret fp128 %v2
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare fp128 @llvm.fabs.f128(fp128)

declare fp128 @llvm.ceil.f128(fp128)

define nofpclass(snan pinf zero psub) fp128 @f1(fp128 nofpclass(nan zero nnorm) %a1) {
entry:
  %v1 = call fp128 @llvm.fabs.f128(fp128 %a1)
  %v2 = call fp128 @llvm.ceil.f128(fp128 %v1)
  ret fp128 %v2
}
