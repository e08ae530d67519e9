; title: wrong code: loop-reduce keeps inbounds on getelementptr: undefined behaviour
; bucket: 159fe2229138
; reach: supported
; counterexample: in @f1
; counterexample: source: returns
; counterexample: target: undefined behaviour: a branch depends on poison, at br i1 %v4, label %bb1, label %bb2
; counterexample: begins at: %v2 = getelementptr inbounds i32, ptr %v1, i32 1
; config: passes=loop-reduce codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.void.i1(i1)

define void @f1() {
entry:
  br label %bb1

bb1:
  %v1 = phi ptr [ null, %entry ], [ %v2, %bb1 ]
  %v2 = getelementptr inbounds i32, ptr %v1, i32 1
  %v3 = icmp ule ptr %v1, null
  call void @use.void.i1(i1 %v3)
  %v4 = icmp slt ptr %v1, null
  br i1 %v4, label %bb1, label %bb2

bb2:
  ret void
}
