; title: wrong code: simple-loop-unswitch on icmp eq + experimental.guard: undefined behaviour
; bucket: 89aa866d969d
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: ptr %a2 = buffer1
; counterexample: buffer1: 256 bytes, align 64, filled with zeros
; counterexample: source: calls @llvm.experimental.deoptimize()
; counterexample: target: undefined behaviour: a branch depends on poison
; counterexample: begins at: br i1 %0, label %entry.split.us, label %entry.split
; config: passes=loop-mssa(simple-loop-unswitch<nontrivial>) codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.experimental.guard(i1, ...)

define void @f1(i32 %a1, ptr %a2) #0 {
entry:
  br label %bb1

bb1:
  %v1 = icmp eq ptr %a2, null
  call void (i1, ...) @llvm.experimental.guard(i1 %v1) [ "deopt"() ]
  %v2 = icmp eq i32 %a1, 0
  br i1 %v2, label %bb3, label %bb2

bb2:
  ret void

bb3:
  br label %bb1
}

attributes #0 = { uwtable }
