; title: compiler crash: SIGSEGV, scalarizer
; bucket: 3a05ccea5c76
; reach: off-path
; config: passes=scalarizer codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f1() {
entry:
  %v1 = extractelement <1 x i32> zeroinitializer, i32 -5
  ret i32 %v1
}
