; title: wrong code: loop-idiom on add + and + icmp + icmp eq + lshr: undefined behaviour
; bucket: cf2bc47dd773
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = poison
; counterexample: source: returns i32 poison
; counterexample: target: undefined behaviour: the address of an access depends on poison, at %tbl.ld = load i32, ptr %tbl.ptradd, align 4
; counterexample: begins at: %indexer.lo = trunc i32 %crc to i8
; config: passes=loop-idiom codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f1(i32 %a1) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v8, %bb1 ]
  %v2 = phi i32 [ %a1, %entry ], [ %v7, %bb1 ]
  %v3 = and i32 %v2, 1
  %v4 = icmp eq i32 %v3, 0
  %v5 = lshr i32 %v2, 1
  %v6 = xor i32 %v5, 0
  %v7 = select i1 %v4, i32 %v5, i32 %v6
  %v8 = add i32 %v1, 1
  %v9 = icmp ult i32 %v1, 7
  br i1 %v9, label %bb1, label %bb2

bb2:
  ret i32 %v7
}
