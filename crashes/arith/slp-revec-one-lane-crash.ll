; title: compiler crash: -slp-revec, SIGSEGV, slp-vectorizer
; bucket: 787d3a86ca4c
; reach: off-path
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64 flags=-slp-revec
; llvm-19: compiler-crash
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  %v1 = icmp sgt <1 x i32> zeroinitializer, zeroinitializer
  %v2 = select <1 x i1> %v1, <1 x i32> zeroinitializer, <1 x i32> zeroinitializer
  %v3 = icmp sgt <1 x i32> zeroinitializer, zeroinitializer
  ret i32 0
}
