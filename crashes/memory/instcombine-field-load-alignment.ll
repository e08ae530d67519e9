; title: wrong code: instcombine on extractvalue + load: undefined behaviour
; bucket: fb7d956795ce
; reach: front-end
; counterexample: in @f1
; counterexample: @g1: 16 bytes, align 1, filled with zeros
; counterexample: source: returns i64 0
; counterexample: target: undefined behaviour: the address is not sure to be aligned to 8 bytes
; counterexample: begins at: %v2 = load i64, ptr getelementptr inbounds nuw (i8, ptr @g1, i64 8), align 8
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = external global [4 x i32], align 1

define i64 @f1() {
entry:
  %v1 = load { i32, i64 }, ptr @g1, align 1
  %v2 = extractvalue { i32, i64 } %v1, 1
  ret i64 %v2
}
