; title: invalid output: byval, "expected a Function or null", attributor
; bucket: 40b8be7de6f8
; reach: off-path
; config: passes=default<O2>,attributor codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define internal void @f1(ptr byval(i32) %a1) #0 !prof !0 {
entry:
  %v1 = load i32, ptr %a1, align 4
  call void @f2(i32 %v1)
  ret void
}

declare void @f2(i32)

define void @f3() {
entry:
  call void @f1(ptr null)
  ret void
}

attributes #0 = { noinline }

!0 = !{!"function_entry_count", i64 500000}
