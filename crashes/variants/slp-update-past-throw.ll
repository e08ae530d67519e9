; title: wrong code: slp-vectorizer on add + call + getelementptr + load + store: wrong memory
; bucket: 3afc327cca38
; reach: supported
; counterexample: in @f1
; counterexample: ptr %a1 = buffer1
; counterexample: buffer1: 256 bytes, align 64, filled with zeros
; counterexample: @effect.void. throws
; counterexample: source: at the end, buffer1+4 points to 0x01 0x00 0x00 0x00
; counterexample: target: at the end, buffer1+4 points to 0x00 0x00 0x00 0x00
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @effect.void.()

define void @f1(ptr %a1) {
entry:
  %v1 = getelementptr i32, ptr %a1, i64 1
  %v2 = load i32, ptr %v1, align 4
  %v3 = add i32 %v2, 1
  %v4 = getelementptr i32, ptr %a1, i64 1
  store i32 %v3, ptr %v4, align 4
  call void @effect.void.() #0
  %v5 = load i32, ptr %a1, align 4
  store i32 %v5, ptr %a1, align 4
  ret void
}

attributes #0 = { memory(none) }
