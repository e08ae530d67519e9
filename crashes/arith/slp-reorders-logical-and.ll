; title: wrong code: slp-vectorizer on and + icmp + icmp eq + select: wrong result
; bucket: 1b0a8e17ae4b
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = 0
; counterexample: i32 %a2 = poison
; counterexample: the target takes undef and frozen poison from the bits 0x47666d1b6fcaa9e7
; counterexample: source: returns i1 false
; counterexample: target: returns i1 true
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f1(i32 %a1, i32 %a2) {
entry:
  %v1 = icmp slt i32 %a1, 0
  %v2 = icmp slt i32 %a1, 0
  %v3 = icmp eq i32 %a2, 0
  %v4 = icmp eq i32 %a1, 0
  %v5 = icmp slt i32 %a1, 0
  %v6 = icmp slt i32 %a1, 0
  %v7 = and i1 %v5, %v6
  %v8 = select i1 %v1, i1 %v2, i1 false
  %v9 = select i1 %v3, i1 %v4, i1 false
  %v10 = and i1 %v7, %v9
  %v11 = select i1 %v8, i1 %v10, i1 false
  ret i1 %v11
}
