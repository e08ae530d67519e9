; title: wrong code: slp-vectorizer on call + extractelement + icmp eq + select + store: wrong memory
; bucket: ecc3b49e21e2
; reach: supported
; counterexample: in @f1
; counterexample: <2 x i32> %a1 = <0, 0>
; counterexample: ptr %a2 = buffer1
; counterexample: buffer1: 259 bytes, align 64, filled with random bytes
; counterexample: @effect.void. throws
; counterexample: source: at the end, buffer1 points to 0x00 0x00 0x00 0x00
; counterexample: target: at the end, buffer1 points to 0x6b 0xad 0xb1 0xde
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @effect.void.()

define i1 @f1(<2 x i32> %a1, ptr %a2) {
entry:
  %v1 = extractelement <2 x i32> %a1, i32 1
  %v2 = icmp eq i32 %v1, 0
  %v3 = select i1 %v2, i32 0, i32 0
  store i32 %v3, ptr %a2, align 4
  call void @effect.void.() #0
  %v4 = extractelement <2 x i32> %a1, i32 0
  %v5 = icmp eq i32 %v4, 0
  ret i1 %v5
}

attributes #0 = { memory(none) }
