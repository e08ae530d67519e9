; title: compiler crash: -enable-knowledge-retention, SIGSEGV, drop-unnecessary-assumes
; bucket: 868769278696
; reach: off-path
; config: passes=default<Oz> codegen=O2 cpu=x86-64 flags=-enable-knowledge-retention
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: compiler-crash
; llvm-23: unsupported
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i32 0

define i32 @main() {
entry:
  call void @f1(ptr @g1, i32 0)
  ret i32 0
}

define void @f1(ptr %a1, i32 %a2) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v2, %bb1 ]
  store i1 true, ptr %a1, align 1
  store i32 0, ptr %a1, align 4
  %v2 = add i32 %v1, 1
  %v3 = icmp ult i32 %v1, 3
  br i1 %v3, label %bb1, label %bb2

bb2:
  ret void
}

attributes #0 = { noinline }
