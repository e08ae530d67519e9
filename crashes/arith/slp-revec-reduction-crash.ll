; title: compiler crash: -slp-revec with -slp-threshold, SIGSEGV, slp-vectorizer
; bucket: 778c3785761f
; reach: off-path
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64 flags=-slp-revec -slp-threshold=-999
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = ashr <2 x i64> zeroinitializer, <i64 0, i64 51>
  %v2 = ashr <2 x i64> zeroinitializer, zeroinitializer
  %v3 = ashr <2 x i64> zeroinitializer, zeroinitializer
  %v4 = add <2 x i64> zeroinitializer, zeroinitializer
  %v5 = trunc <2 x i64> %v1 to <2 x i16>
  %v6 = trunc <2 x i64> %v2 to <2 x i16>
  %v7 = trunc <2 x i64> %v3 to <2 x i16>
  %v8 = trunc <2 x i64> %v4 to <2 x i16>
  %v9 = or <2 x i16> %v6, %v5
  %v10 = or <2 x i16> %v9, %v7
  %v11 = or <2 x i16> %v10, %v8
  %v12 = or <2 x i16> %v5, %v11
  %v13 = bitcast <2 x i16> %v12 to i32
  %v14 = zext i32 %v13 to i64
  %v15 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v14)
  ret i32 0
}

declare i32 @printf(ptr, ...)
