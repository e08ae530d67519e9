; title: wrong code: -code-model, x86 isel
; bucket: 5e9491b0b546
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64 flags=-code-model=large
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [17 x i8] c"checksum = %llx\0A\00"

define i32 @main() {
entry:
  call void @f1()
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1() #0 {
entry:
  %v1 = tail call i32 (ptr, ...) @printf(ptr @str1, i64 0)
  ret void
}

attributes #0 = { "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87,+seses" }
