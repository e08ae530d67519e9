; title: invalid output: odd-int with odd-vector + vector + and, "Both operands to a binary operator are not of the same type!", vector-combine
; bucket: 39865d11c4b0
; reach: supported
; config: passes=function(vector-combine) codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: invalid-output
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global { <3 x i64>, i64 }

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(<4 x i48> %a1) {
entry:
  %v1 = bitcast <4 x i48> %a1 to <3 x i64>
  %v2 = and <3 x i64> %v1, <i64 0, i64 0, i64 2>
  store <3 x i64> %v2, ptr @g1, align 32
  ret void
}
