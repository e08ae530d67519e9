; title: wrong code: slp-vectorizer on call + extractelement + getelementptr + store: wrong memory
; bucket: 3afc327cca38
; reach: front-end
; counterexample: in @f1
; counterexample: <1 x i32> %a1 = <904746989 (0x35ed57ed)>
; counterexample: ptr %a2 = buffer1
; counterexample: buffer1: 256 bytes, align 64, filled with zeros
; counterexample: @effect.void. throws
; counterexample: source: at the end, buffer1+4 points to 0xed 0x57 0xed 0x35
; counterexample: target: at the end, buffer1+4 points to 0x00 0x00 0x00 0x00
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @effect.void.()

define void @f1(<1 x i32> %a1, ptr %a2) {
entry:
  %v1 = extractelement <1 x i32> %a1, i32 0
  %v2 = getelementptr i32, ptr %a2, i64 1
  store i32 %v1, ptr %v2, align 4
  call void @effect.void.() #0
  store i32 %v1, ptr %a2, align 4
  ret void
}

attributes #0 = { memory(none) }
