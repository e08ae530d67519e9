; title: invalid output: llvm.frexp, "Intrinsic has incorrect return type!", instcombine
; bucket: bfc5c1cd2b90
; reach: supported
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: agree
; llvm-21: agree
; llvm-22: invalid-output
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global <2 x double> zeroinitializer
@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = load <2 x double>, ptr @g1, align 16
  %v2 = shufflevector <2 x double> %v1, <2 x double> poison, <2 x i32> zeroinitializer
  %v3 = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %v2)
  %v4 = extractvalue { <2 x double>, <2 x i32> } %v3, 0
  %v5 = bitcast <2 x double> %v4 to <2 x i64>
  %v6 = extractelement <2 x i64> %v5, i64 0
  %v7 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v6)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double>)
