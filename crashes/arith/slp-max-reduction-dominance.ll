; title: invalid output: -slp-threshold with -slp-vectorize-non-power-of-2 + mul + select, "Instruction does not dominate all uses!", slp-vectorizer
; bucket: 46246577083f
; reach: off-path
; config: passes=function(slp-vectorizer) codegen=O2 cpu=x86-64 flags=-slp-vectorize-non-power-of-2 -slp-threshold=-100
; llvm-19: agree
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@g1 = global [7 x i32] zeroinitializer

define i32 @main() {
entry:
  %v1 = mul i64 0, 0
  %v2 = mul i64 0, 0
  %v3 = trunc i64 %v1 to i32
  %v4 = trunc i64 %v2 to i32
  %v5 = trunc i64 0 to i32
  %v6 = trunc i64 0 to i32
  %v7 = trunc i64 0 to i32
  %v8 = icmp sge i32 %v3, %v4
  %v9 = select i1 %v8, i32 %v3, i32 %v4
  %v10 = icmp sge i32 %v9, %v5
  %v11 = select i1 %v10, i32 %v9, i32 %v5
  %v12 = icmp sge i32 %v11, %v6
  %v13 = select i1 %v12, i32 %v11, i32 %v6
  %v14 = icmp sge i32 %v13, %v7
  %v15 = select i1 %v14, i32 %v13, i32 %v7
  %v16 = icmp sge i32 %v15, %v3
  %v17 = select i1 %v16, i32 %v15, i32 %v3
  store i32 %v17, ptr getelementptr (i8, ptr @g1, i64 24), align 4
  ret i32 0
}
