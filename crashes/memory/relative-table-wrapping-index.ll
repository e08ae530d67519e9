; title: wrong code: rel-lookup-table-converter
; bucket: 68806b2c5020
; reach: front-end
; config: passes=default<O2> codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global i64 -6917529027641081854
@g2 = internal constant [3 x ptr] [ptr @g3, ptr @g3, ptr @g4]
@g3 = internal constant i32 0
@g4 = internal constant i32 0

define i32 @main() #0 {
entry:
  %v1 = call i64 @f1()
  ret i32 0
}

define i64 @f1() {
entry:
  %v1 = load volatile i64, ptr @g1, align 8
  %v2 = getelementptr ptr, ptr @g2, i64 %v1
  %v3 = load ptr, ptr %v2, align 8
  %v4 = load i32, ptr %v3, align 4
  %v5 = zext i32 %v4 to i64
  ret i64 %v5
}

attributes #0 = { noinline optnone }
