; title: wrong code: -slp-threshold with llvm.maximum, slp-vectorizer
; bucket: 6ffdc9d49064
; reach: supported
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64 flags=-slp-threshold=-20
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%g\0A\00"

define i32 @main() {
entry:
  %v1 = icmp ugt i64 0, 0
  %v2 = icmp ugt i64 0, 7378697629483820646
  %v3 = icmp ugt i64 0, 0
  %v4 = icmp ugt i64 1, 0
  %v5 = zext i1 %v1 to i64
  %v6 = zext i1 %v2 to i64
  %v7 = zext i1 %v3 to i64
  %v8 = sext i1 %v4 to i64
  %v9 = uitofp i64 %v5 to float
  %v10 = uitofp i64 %v6 to float
  %v11 = uitofp i64 %v7 to float
  %v12 = uitofp i64 %v8 to float
  %v13 = call float @llvm.maximum.f32(float %v10, float %v11)
  %v14 = call float @llvm.maximum.f32(float %v9, float %v13)
  %v15 = call float @llvm.maximum.f32(float %v14, float %v12)
  %v16 = fpext float %v15 to double
  %v17 = call i32 (ptr, ...) @printf(ptr @str1, double %v16)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare float @llvm.maximum.f32(float, float)
