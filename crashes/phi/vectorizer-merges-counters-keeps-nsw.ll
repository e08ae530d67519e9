; title: wrong code: loop-vectorize keeps nsw on add: more poisonous
; bucket: fce27d722152
; reach: supported
; counterexample: in @f1
; counterexample: the target takes undef and frozen poison from the bits 0x0
; counterexample: source: returns i8 -126 (0x82)
; counterexample: target: returns i8 poison
; counterexample: begins at: %vec.ind.next = add nsw <16 x i8> %vec.ind, splat (i8 -48)
; config: passes=loop-vectorize codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @f1() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ %v4, %bb2 ], [ 0, %entry ]
  %v2 = phi i8 [ %v3, %bb2 ], [ 0, %entry ]
  %v3 = add i8 %v2, -3
  %v4 = add nsw i8 %v1, -3
  %v5 = icmp sgt i8 %v3, %v1
  br i1 %v5, label %bb3, label %bb2

bb2:
  %v6 = icmp uge i8 %v3, 1
  br i1 %v6, label %bb1, label %bb3

bb3:
  %v7 = phi i8 [ %v2, %bb1 ], [ 0, %bb2 ]
  ret i8 %v7
}
