; title: wrong code: simple-loop-unswitch on call + icmp eq: undefined behaviour
; bucket: 935e94174222
; reach: supported
; counterexample: in @f2
; counterexample: i32 %a1 = poison
; counterexample: call 1, of @f1, throws
; counterexample: source: calls @f1()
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

declare void @f1()

define void @f2(i32 %a1) {
entry:
  br label %bb1

bb1:
  call void @f1()
  %v1 = icmp eq i32 %a1, 0
  br i1 %v1, label %bb3, label %bb2

bb2:
  ret void

bb3:
  br label %bb1
}
