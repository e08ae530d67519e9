; title: wrong code: llvm.frexp, x86 isel
; bucket: dce70ddb6564
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"
@g1 = global i64 0

define i32 @main() {
entry:
  %v1 = call <2 x double> @f1(<2 x double> zeroinitializer, i64 0)
  %v2 = bitcast <2 x double> %v1 to <2 x i64>
  %v3 = extractelement <2 x i64> %v2, i64 0
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double>)

define <2 x double> @f1(<2 x double> %a1, i64 %a2) {
entry:
  store i32 0, ptr @g1, align 4
  %v1 = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> splat (double 1.000000e+00))
  %v2 = extractvalue { <2 x double>, <2 x i32> } %v1, 1
  %v3 = add <2 x i32> %v2, <i32 2, i32 0>
  %v4 = sitofp <2 x i32> %v3 to <2 x double>
  ret <2 x double> %v4
}
