; title: compiler crash: SIGSEGV, newgvn
; bucket: 7cb9eaa7857e
; reach: off-path
; config: passes=function(gvn-hoist),function(loop(loop-idiom)),function(newgvn) codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v8, %bb1 ]
  %v2 = phi i32 [ 0, %entry ], [ %v7, %bb1 ]
  %v3 = and i32 %v2, 1
  %v4 = icmp eq i32 %v3, 0
  %v5 = lshr i32 %v2, 1
  %v6 = xor i32 %v5, 0
  %v7 = select i1 %v4, i32 %v5, i32 %v6
  %v8 = add i32 %v1, 1
  %v9 = icmp ult i32 %v1, 7
  br i1 %v9, label %bb1, label %bb2

bb2:
  %v10 = zext i32 %v7 to i64
  ret i32 0
}
