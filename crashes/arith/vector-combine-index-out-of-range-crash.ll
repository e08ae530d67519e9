; title: compiler crash: SIGSEGV, vector-combine
; bucket: 7f63df5408ce
; reach: supported
; config: passes=vector-combine codegen=O2 cpu=x86-64
; llvm-19: undefined
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: undefined
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1() {
entry:
  %v1 = extractelement <2 x i64> zeroinitializer, i32 1
  %v2 = extractelement <2 x i64> zeroinitializer, i32 2147483646
  %v3 = icmp eq i64 %v1, %v2
  br i1 %v3, label %bb2, label %bb1

bb1:
  ret void

bb2:
  ret void
}
