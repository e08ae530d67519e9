; title: compiler hang: float with vector + shufflevector, x86 isel
; bucket: bd2e9e0ae8d6
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64 features=+avx
; llvm-19: agree
; llvm-20: agree
; llvm-21: compiler-hang
; llvm-22: compiler-hang
; llvm-23: compiler-hang
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global <8 x float>

define i32 @main() {
entry:
  ret i32 0
}

define i32 @f1() {
entry:
  %v1 = load volatile <8 x float>, ptr @g1, align 32
  %v2 = shufflevector <8 x float> %v1, <8 x float> zeroinitializer, <8 x i32> <i32 3, i32 7, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3>
  %v3 = bitcast <8 x float> %v2 to <8 x i32>
  %v4 = extractelement <8 x i32> %v3, i32 3
  ret i32 %v4
}
