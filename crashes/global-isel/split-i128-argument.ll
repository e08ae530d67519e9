; title: wrong code: -global-isel with i128 + select, codegenprepare
; bucket: 19f2a2233a86
; reach: off-path
; config: passes=none codegen=O2 cpu=x86-64 flags=-global-isel
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f1(ptr null, i128 0, i128 0, i128 1, i1 false)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(ptr %a1, i128 %a2, i128 %a3, i128 %a4, i1 %a5) {
entry:
  %v1 = select i1 %a5, i128 0, i128 1, !prof !0
  %v2 = trunc i128 %v1 to i32
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
