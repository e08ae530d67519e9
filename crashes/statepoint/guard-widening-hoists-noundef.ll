; title: wrong code: guard-widening on and + icmp eq + experimental.deoptimize + experimental.widenable.condition + ushl.sat: undefined behaviour
; bucket: c5baa2be2332
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = 98304 (0x18000)
; counterexample: they also differ if guards of the source fail without cause
; counterexample: source: calls @llvm.experimental.deoptimize()
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: %v4 = call noundef i32 @llvm.ushl.sat.i32(i32 0, i32 %a1)
; config: passes=guard-widening codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.ushl.sat.i32(i32, i32)

declare i32 @llvm.experimental.deoptimize.i32(...)

declare i1 @llvm.experimental.widenable.condition()

define i32 @f1(i32 %a1) #0 {
entry:
  %v1 = call i1 @llvm.experimental.widenable.condition()
  %v2 = and i1 false, %v1
  br i1 %v2, label %bb2, label %bb1

bb1:
  %v3 = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %v3

bb2:
  %v4 = call noundef i32 @llvm.ushl.sat.i32(i32 0, i32 %a1)
  %v5 = icmp eq i32 0, %v4
  %v6 = call i1 @llvm.experimental.widenable.condition()
  %v7 = and i1 %v5, %v6
  br i1 %v7, label %bb4, label %bb3

bb3:
  %v8 = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %v8

bb4:
  ret i32 0
}

attributes #0 = { uwtable }
