; title: wrong code: slp-vectorizer on icmp eq + select: more poisonous
; bucket: 4d4240f74511
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = 0
; counterexample: i1 %a2 = poison
; counterexample: source: returns i1 true
; counterexample: target: returns i1 poison
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f1(i32 %a1, i1 %a2) {
entry:
  %v1 = icmp eq i32 %a1, 0
  %v2 = select i1 %v1, i1 true, i1 %v1
  %v3 = select i1 %a2, i1 true, i1 %a2
  %v4 = select i1 %v2, i1 true, i1 %v3
  ret i1 %v4
}
