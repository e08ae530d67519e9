; title: invalid output: -slp-min-tree-size with -slp-threshold + ashr + shl, "Instruction does not dominate all uses!", slp-vectorizer
; bucket: b6eb52ab5d1e
; reach: off-path
; config: passes=function(slp-vectorizer) codegen=O2 cpu=x86-64 flags=-slp-min-tree-size=1 -slp-threshold=-20
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: invalid-output
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global i32

define i32 @main() {
entry:
  ret i32 0
}

define void @f1() {
entry:
  %v1 = shl i32 0, 0
  br label %bb1

bb1:
  %v2 = ashr i32 0, 1
  %v3 = getelementptr i32, ptr @g1, i32 %v1
  %v4 = getelementptr i32, ptr @g1, i32 %v2
  %v5 = icmp eq ptr %v3, %v4
  br i1 %v5, label %bb2, label %bb3

bb2:
  ret void

bb3:
  ret void
}
