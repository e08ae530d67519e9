; title: wrong code: instcombine keeps noundef on rint: undefined behaviour
; bucket: cf00def5181b
; reach: front-end
; counterexample: in @f1
; counterexample: i1 %a1 = true
; counterexample: half %a2 = poison
; counterexample: source: returns half poison
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: %v2 = call noundef half @llvm.rint.f16(half %a2)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare half @llvm.rint.f16(half)

declare void @use.void.half(half)

define nofpclass(pzero sub pnorm) half @f1(i1 %a1, half %a2) {
entry:
  %v1 = select i1 %a1, half 0xH0000, half %a2
  call void @use.void.half(half %v1)
  %v2 = call noundef half @llvm.rint.f16(half %v1)
  ret half %v2
}
