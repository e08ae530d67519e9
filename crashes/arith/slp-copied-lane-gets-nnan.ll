; title: wrong code: slp-vectorizer on fmul + getelementptr + load + store: more poisonous
; bucket: 39424aa8a414
; reach: supported
; counterexample: in @f1
; counterexample: ptr %a1 = buffer1
; counterexample: buffer1: 256 bytes, align 64, double nan (0xffffffffffffffff) at 8, filled with zeros
; counterexample: source: at the end, buffer1+8 points to 0xff 0xff 0xff 0xff 0xff 0xff 0xff 0xff
; counterexample: target: at the end, buffer1+8 points to poison poison poison poison poison poison poison poison
; counterexample: begins at: %1 = fmul nnan <2 x double> %0, <double 0.000000e+00, double 1.000000e+00>
; config: passes=slp-vectorizer codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f1(ptr %a1) {
entry:
  %v1 = load double, ptr %a1, align 8
  %v2 = fmul nnan double %v1, 0.000000e+00
  store double %v2, ptr %a1, align 8
  %v3 = getelementptr double, ptr %a1, i64 1
  %v4 = load double, ptr %v3, align 8
  %v5 = getelementptr double, ptr %a1, i64 1
  store double %v4, ptr %v5, align 8
  ret void
}
