; title: compiler crash: "Cannot select: setcc", x86 isel
; bucket: 0cd38d7e8da1
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare fp128 @llvm.maximum.f128(fp128, fp128)

define fp128 @f1(fp128 %a1) {
entry:
  %v1 = call fp128 @llvm.maximum.f128(fp128 %a1, fp128 0xL00000000000000000000000000000000)
  ret fp128 %v1
}
