; title: compiler crash: -enable-ipra, "Access past stack top!", x86-fp-stackifier
; bucket: a559bf756478
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-enable-ipra
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  %v1 = call x86_fp80 @f1()
  %v2 = bitcast x86_fp80 %v1 to i80
  %v3 = trunc i80 %v2 to i32
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v3)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define x86_fp80 @f1() {
entry:
  ret x86_fp80 0xK00000000000000000000
}
