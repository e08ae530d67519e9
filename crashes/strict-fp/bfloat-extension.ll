; title: wrong code: llvm.experimental.constrained.fpext, x86 isel
; bucket: 574c325eb47a
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [6 x i8] c"%llx\0A\00"
@g1 = global bfloat 0xR3F80

define i32 @main() #0 {
entry:
  %v1 = load bfloat, ptr @g1, align 2
  %v2 = call double @llvm.experimental.constrained.fpext.f64.bf16(bfloat %v1, metadata !"fpexcept.strict")
  %v3 = bitcast double %v2 to i64
  %v4 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v3) #0
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare double @llvm.experimental.constrained.fpext.f64.bf16(bfloat, metadata)

attributes #0 = { strictfp }
