; title: wrong code: guard-widening keeps range on smax: undefined behaviour
; bucket: 43b6bb776d1a
; reach: supported
; counterexample: in @f1
; counterexample: i4 %a1 = -4 (0xc)
; counterexample: they also differ if guards of the source fail without cause
; counterexample: source: calls @llvm.experimental.deoptimize()
; counterexample: target: undefined behaviour: a branch depends on poison, at br i1 %v2, label %bb2, label %bb1
; counterexample: begins at: %v4 = call i4 @llvm.smax.i4(i4 range(i4 0, -6) %a1.gw.fr, i4 0)
; config: passes=guard-widening codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.experimental.guard(i1, ...)

declare i1 @llvm.experimental.deoptimize.i1(...)

declare i1 @llvm.experimental.widenable.condition()

declare i4 @llvm.smax.i4(i4, i4)

define i1 @f1(i4 %a1) #0 {
entry:
  %v1 = call i1 @llvm.experimental.widenable.condition()
  %v2 = and i1 false, %v1
  br i1 %v2, label %bb2, label %bb1

bb1:
  %v3 = call i1 (...) @llvm.experimental.deoptimize.i1() [ "deopt"() ]
  ret i1 %v3

bb2:
  %v4 = call i4 @llvm.smax.i4(i4 range(i4 0, -6) %a1, i4 0)
  %v5 = icmp eq i4 %v4, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %v5) [ "deopt"() ]
  ret i1 false
}

attributes #0 = { uwtable }
