; title: wrong code: float with fcmp, instcombine
; bucket: 23e14da3a87f
; reach: front-end
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f1(i32 -1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare float @fmodf(float, float)

define void @f1(i32 %a1) {
entry:
  %v1 = trunc i32 %a1 to i1
  br i1 %v1, label %bb1, label %bb2

bb1:
  %v2 = bitcast i32 %a1 to float
  %v3 = call float @fmodf(float %v2, float 1.000000e+00)
  %v4 = fcmp uno float 0.000000e+00, %v3
  %v5 = zext i1 %v4 to i32
  %v6 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v5)
  ret void

bb2:
  ret void
}
