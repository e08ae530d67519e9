; title: compiler crash: SIGSEGV, slp-vectorizer
; bucket: b12c31a7a603
; reach: supported
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global i32

define i1 @f1() {
entry:
  %v1 = icmp uge i32 0, 0
  %v2 = icmp uge i32 0, 0
  %v3 = select i1 %v1, i1 true, i1 %v2
  %v4 = sub i32 0, 0
  %v5 = icmp eq i32 %v4, %v4
  %v6 = select i1 %v3, i1 true, i1 %v5
  %v7 = load i32, ptr @g1, align 4
  %v8 = icmp ule i32 0, %v7
  %v9 = select i1 %v6, i1 true, i1 %v8
  ret i1 %v9
}
