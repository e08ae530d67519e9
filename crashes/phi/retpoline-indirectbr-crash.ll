; title: compiler crash: +retpoline-indirect-branches, SIGSEGV, x86 isel
; bucket: 9186b82cc842
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64 features=+retpoline-indirect-branches
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(i32 %a1) {
entry:
  br label %bb4

bb1:
  ret void

bb2:
  %v1 = phi i32 [ 0, %bb4 ], [ %a1, %bb3 ]
  %v2 = icmp eq i32 %v1, 0
  br i1 %v2, label %bb5, label %bb3

bb3:
  indirectbr ptr blockaddress(@f1, %bb2), [label %bb4, label %bb2]

bb4:
  indirectbr ptr null, [label %bb1, label %bb2]

bb5:
  ret void
}
