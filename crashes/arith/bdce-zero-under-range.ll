; title: wrong code: bdce keeps range on fshl: more poisonous
; bucket: c0084e5646cb
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = 98304 (0x18000)
; counterexample: source: returns i32 0
; counterexample: target: returns i32 poison
; counterexample: begins at: %v1 = call i32 @llvm.fshl.i32(i32 0, i32 range(i32 1, -2147483648) 0, i32 0)
; config: passes=bdce codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.fshl.i32(i32, i32, i32)

define i32 @f1(i32 %a1) {
entry:
  %v1 = call i32 @llvm.fshl.i32(i32 0, i32 range(i32 1, -2147483648) %a1, i32 0)
  ret i32 %v1
}
