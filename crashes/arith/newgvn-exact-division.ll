; title: wrong code: newgvn on icmp + store + udiv: wrong result
; bucket: 936bb5c7c1fc
; reach: off-path
; counterexample: in @f1
; counterexample: i32 %a1 = -1573362524 (0xa23864a4)
; counterexample: ptr %a2 = buffer1
; counterexample: buffer1: 256 bytes, align 64, filled with zeros
; counterexample: source: returns i1 true
; counterexample: target: returns i1 false
; config: passes=newgvn codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f1(i32 %a1, ptr %a2) {
entry:
  %v1 = udiv exact i32 1, %a1
  %v2 = udiv i32 1, %a1
  %v3 = icmp ult i32 %v2, 1
  store i32 %v1, ptr %a2, align 4
  ret i1 %v3
}
