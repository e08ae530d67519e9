; title: wrong code: statepoint with x86_fp80, x86 isel
; bucket: ba6787fa8cc4
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() #0 gc "statepoint-example" {
entry:
  %v1 = call x86_fp80 @f1()
  ret i32 0
}

define x86_fp80 @f1() #0 {
entry:
  ret x86_fp80 0xK00000000000000000000
}

attributes #0 = { uwtable }
