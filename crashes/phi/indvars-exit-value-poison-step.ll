; title: wrong code: indvars on add + icmp + phi: more poisonous
; bucket: 5e31d0944fc4
; reach: front-end
; counterexample: in @f1
; counterexample: i32 %a1 = 1
; counterexample: i32 %a2 = poison
; counterexample: source: returns i32 0
; counterexample: target: returns i32 poison
; config: passes=indvars codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f1(i32 %a1, i32 %a2) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi i32 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add i32 %v1, -1
  %v4 = add i32 %v2, %a2
  %v5 = icmp sge i32 %v1, %a1
  br i1 %v5, label %bb1, label %bb2

bb2:
  ret i32 %v2
}

attributes #0 = { willreturn }
