; title: wrong code: instcombine keeps range on bswap: more poisonous
; bucket: d7178c415389
; reach: front-end
; counterexample: in @f1
; counterexample: i32 %a1 = 0
; counterexample: source: returns i32 0x????????
; counterexample: target: returns i32 poison
; counterexample: begins at: %v1 = call i32 @llvm.bswap.i32(i32 range(i32 1, -2147483648) %a1.fr)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.bswap.i32(i32)

define i32 @f1(i32 %a1) {
entry:
  %v1 = call i32 @llvm.bswap.i32(i32 range(i32 1, -2147483648) %a1)
  %v2 = freeze i32 %v1
  ret i32 %v2
}
