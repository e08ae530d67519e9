; title: wrong code: loop-predication on add + icmp + experimental.guard + phi: undefined behaviour
; bucket: fa4a96ab591f
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: the target takes undef and frozen poison from the bits 0x4fa9fa7324851729
; counterexample: source: calls @llvm.experimental.deoptimize()
; counterexample: target: undefined behaviour: an assumption is false
; counterexample: begins at: call void @llvm.assume(i1 %v3)
; config: passes=loop-predication codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.experimental.guard(i1, ...)

define void @f1(i32 %a1) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i32 %v1, 1
  %v3 = icmp ult i32 %v1, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %v3) [ "deopt"() ]
  %v4 = icmp ult i32 %v2, %a1
  br i1 %v4, label %bb1, label %bb2

bb2:
  ret void
}

attributes #0 = { uwtable }
