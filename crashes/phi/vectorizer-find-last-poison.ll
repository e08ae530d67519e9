; title: wrong code: loop-vectorize on add + getelementptr + icmp eq + load + phi: more poisonous
; bucket: 1e1102a61d66
; reach: supported
; counterexample: in @f1
; counterexample: ptr %a1 = buffer1
; counterexample: buffer1: 256 bytes, align 64, i32 poison at 0, i32 2147483647 (0x7fffffff) at 4, filled with zeros
; counterexample: source: returns i32 1
; counterexample: target: returns i32 poison
; config: passes=loop-vectorize codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f1(ptr %a1) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v7, %bb1 ]
  %v2 = phi i32 [ 0, %entry ], [ %v3, %bb1 ]
  %v3 = add i32 %v2, 1
  %v4 = getelementptr i32, ptr %a1, i32 %v2
  %v5 = load i32, ptr %v4, align 4
  %v6 = icmp eq i32 %v5, 0
  %v7 = select i1 %v6, i32 %v1, i32 %v2
  %v8 = icmp eq i32 %v3, 2
  br i1 %v8, label %bb2, label %bb1

bb2:
  ret i32 %v7
}
