; title: wrong code: instcombine keeps !range on ctlz: more poisonous
; bucket: c83554009919
; reach: supported
; counterexample: in @f1
; counterexample: i32 %a1 = 0
; counterexample: i1 %a2 = true
; counterexample: source: returns i32 32
; counterexample: target: returns i32 poison
; counterexample: begins at: %0 = call i32 @llvm.ctlz.i32(i32 %a1, i1 false), !range !0
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.ctlz.i32(i32, i1)

declare void @use.void.i32(i32)

define i32 @f1(i32 %a1, i1 %a2) {
entry:
  br i1 %a2, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %v1 = phi i32 [ %a1, %bb1 ], [ 0, %entry ]
  %v2 = call i32 @llvm.ctlz.i32(i32 %v1, i1 false), !range !0
  call void @use.void.i32(i32 %v2)
  %v3 = call i32 @llvm.ctlz.i32(i32 %v1, i1 false)
  ret i32 %v3
}

!0 = !{i32 0, i32 14}
