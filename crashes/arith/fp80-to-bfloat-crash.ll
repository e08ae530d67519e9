; title: compiler crash: "Unsupported library call operation!", x86 isel
; bucket: f296617a8a1f
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(x86_fp80 %a1) {
entry:
  %v1 = fptrunc x86_fp80 %a1 to bfloat
  %v2 = fpext bfloat %v1 to x86_fp80
  %v3 = bitcast x86_fp80 %v2 to i80
  %v4 = trunc i80 %v3 to i32
  br label %bb1

bb1:
  %v5 = icmp eq i32 0, %v4
  br i1 %v5, label %bb2, label %bb1

bb2:
  ret void
}
