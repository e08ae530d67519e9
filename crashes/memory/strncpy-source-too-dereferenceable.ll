; title: wrong code: instcombine puts dereferenceable on memcpy: undefined behaviour
; bucket: 0f8a3026726d
; reach: front-end
; counterexample: in @f1
; counterexample: @g1: 12 bytes, align 4, filled with zeros
; counterexample: source: returns
; counterexample: target: undefined behaviour: a pointer is not dereferenceable for the promised 4 bytes
; counterexample: begins at: call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(3) @g1, ptr noundef nonnull align 1 dereferenceable(4) @str1, i64 3, i1 false)
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [3 x i8] c"\01AA"
@g1 = external global [3 x i32]

declare ptr @strncpy(ptr, ptr, i64)

define void @f1() {
entry:
  %v1 = call ptr @strncpy(ptr @g1, ptr @str1, i64 3)
  ret void
}
