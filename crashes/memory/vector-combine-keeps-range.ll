; title: invalid output: vector, "Range types must match instruction type!", vector-combine
; bucket: 27329c8449ed
; reach: supported
; config: passes=function(vector-combine) codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"
@g1 = global [2 x i32] zeroinitializer

define i32 @main() {
entry:
  %v1 = load <8 x i8>, ptr @g1, align 1, !range !0
  %v2 = bitcast <8 x i8> %v1 to i64
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v2)
  ret i32 0
}

declare i32 @printf(ptr, ...)

!0 = !{i8 0, i8 26}
