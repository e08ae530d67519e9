; title: wrong code: iroutliner keeps nuw on shl: more poisonous
; bucket: f9c6f2b79e37
; reach: off-path
; counterexample: in @f1
; counterexample: i32 %a1 = -71623583 (0xfbbb1c61)
; counterexample: i32 %a2 = 0
; counterexample: source: returns i32 1
; counterexample: target: returns i32 poison
; counterexample: begins at: %v1 = shl nuw i32 %0, 1
; config: passes=iroutliner codegen=O2 cpu=x86-64 flags=-ir-outlining-no-cost
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f1(i32 %a1, i32 %a2) {
entry:
  %v1 = shl nuw i32 %a2, 1
  %v2 = icmp uge i32 %v1, 0
  %v3 = shl i32 %a1, 1
  %v4 = icmp ule i32 0, %v3
  %v5 = zext i1 %v4 to i32
  %v6 = select i1 %v2, i32 %v5, i32 0
  ret i32 %v6
}
