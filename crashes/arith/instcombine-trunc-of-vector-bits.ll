; title: wrong code: instcombine on and + bitcast + trunc: wrong result
; bucket: e0d979a59632
; reach: front-end
; counterexample: in @f1
; counterexample: <3 x i32> %a1 = <0, 241999242 (0xe6c9d8a), 0>
; counterexample: source: returns i48 8589934592 (0x200000000)
; counterexample: target: returns i48 0
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i48 @f1(<3 x i32> %a1) {
entry:
  %v1 = and <3 x i32> %a1, <i32 0, i32 2, i32 0>
  %v2 = bitcast <3 x i32> %v1 to i96
  %v3 = trunc i96 %v2 to i48
  ret i48 %v3
}
