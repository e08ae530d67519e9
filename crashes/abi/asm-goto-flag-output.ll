; title: wrong code: callbr, machine-cse
; bucket: 480991f76c89
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %v1 = callbr i64 asm "testq ${1}, ${1}\0Ajnz ${2:l}", "={@ccno},{r11},!i,~{flags}"(i64 1) #0
          to label %bb1 [label %bb1]

bb1:
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

attributes #0 = { nounwind memory(none) }
