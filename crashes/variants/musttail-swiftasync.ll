; title: wrong code: musttail call with swiftasync, x86 isel
; bucket: 500cd6e853c4
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"
@g1 = global i32 0

define i32 @main() {
entry:
  call void @f1(ptr swiftasync null)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(ptr swiftasync %a1) {
entry:
  musttail call void @f2(ptr swiftasync @g1)
  ret void
}

define void @f2(ptr swiftasync %a1) {
entry:
  %v1 = load i32, ptr %a1, align 4
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v1)
  ret void
}
