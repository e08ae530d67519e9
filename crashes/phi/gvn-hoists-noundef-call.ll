; title: wrong code: gvn keeps noundef on fshl: undefined behaviour
; bucket: b27b2500e580
; reach: supported
; counterexample: in @f2
; counterexample: i32 %a1 = poison
; counterexample: i32 %a2 = 0
; counterexample: i1 %a3 = false
; counterexample: call 1, of @f1, does not come back
; counterexample: source: calls @f1()
; counterexample: target: undefined behaviour: a noundef value depends on poison
; counterexample: begins at: %.pre = call noundef i32 @llvm.fshl.i32(i32 %a1, i32 %a1, i32 %a2)
; config: passes=gvn codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.fshl.i32(i32, i32, i32)

declare void @f1()

define i32 @f2(i32 %a1, i32 %a2, i1 %a3) {
entry:
  br i1 %a3, label %bb1, label %bb2

bb1:
  %v1 = call i32 @llvm.fshl.i32(i32 %a1, i32 %a1, i32 %a2)
  br label %bb2

bb2:
  call void @f1()
  %v2 = call noundef i32 @llvm.fshl.i32(i32 %a1, i32 %a1, i32 %a2)
  ret i32 %v2
}
