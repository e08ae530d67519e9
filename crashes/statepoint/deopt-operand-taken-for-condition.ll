; title: wrong code: deopt, instcombine
; bucket: 9f7fb5888f9b
; reach: front-end
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ %v2, %bb1 ], [ 0, %entry ]
  %v2 = add i32 %v1, -1
  %v3 = icmp eq i32 %v1, 0
  %v4 = icmp sgt i32 %v1, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %v3) [ "deopt"(i1 %v4) ]
  %v5 = icmp eq i32 %v2, -1
  br i1 %v5, label %bb1, label %bb2

bb2:
  ret i32 0
}

declare void @llvm.experimental.guard(i1, ...)

attributes #0 = { uwtable }
