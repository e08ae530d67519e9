; title: wrong code: odd-int with vector, scalarizer
; bucket: 00a638a9bb09
; reach: off-path
; config: passes=scalarizer<load-store;min-bits=32> codegen=O2 cpu=x86-64
; llvm-19: invalid-input
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global [4 x i64] [i64 0, i64 0, i64 0, i64 -7314], align 64

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  store <2 x i80> zeroinitializer, ptr @g1, align 32
  %v1 = load <2 x i32>, ptr getelementptr (i8, ptr @g1, i64 24), align 8
  %v2 = extractelement <2 x i32> %v1, i32 0
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret i32 0
}
