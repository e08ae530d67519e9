; title: invalid output: swifterror, "swifterror argument should come from an alloca or parameter", attributor
; bucket: a317af5d9a08
; reach: off-path
; config: passes=attributor,deadargelim codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i32 0

define i32 @main() {
entry:
  %v1 = alloca swifterror ptr, align 8
  %v2 = call i32 @f1(ptr swifterror %v1)
  ret i32 0
}

define i32 @f1(ptr swifterror %a1) {
entry:
  %v1 = load volatile i32, ptr @g1, align 4
  ret i32 %v1
}
