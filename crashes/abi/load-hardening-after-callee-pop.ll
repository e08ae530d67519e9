; title: wrong code: tailcc byval with speculative_load_hardening, x86-cf-opt
; bucket: 6f20ab55182f
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i32 0
@g2 = global i32 0

define i32 @main() #0 {
entry:
  call tailcc void @f1(ptr byval(i32) @g2, ptr byval(i32) @g1)
  ret i32 0
}

define tailcc void @f1(ptr byval(i32) %a1, ptr byval(i32) %a2) {
entry:
  ret void
}

attributes #0 = { speculative_load_hardening }
