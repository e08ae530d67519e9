; title: wrong code: simplifycfg on load + phi + select: undefined behaviour
; bucket: 49938cceba1f
; reach: supported
; counterexample: in @f1
; counterexample: ptr %a1 = buffer1
; counterexample: i1 %a2 = poison
; counterexample: ptr %a3 = buffer2
; counterexample: i1 %a4 = false
; counterexample: buffer1: 256 bytes, align 64, filled with zeros
; counterexample: buffer2: 256 bytes, align 64, filled with zeros
; counterexample: source: returns
; counterexample: target: undefined behaviour: the address of an access depends on poison
; counterexample: begins at: %v2 = load i8, ptr %v1, align 1
; config: passes=simplifycfg codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1(ptr dereferenceable(64) %a1, i1 %a2, ptr dereferenceable(64) %a3, i1 %a4) {
entry:
  br i1 %a4, label %bb1, label %bb2

bb1:
  %v1 = select i1 %a2, ptr %a1, ptr %a3
  %v2 = load i8, ptr %v1, align 1
  br label %bb2

bb2:
  %v3 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  ret void
}
