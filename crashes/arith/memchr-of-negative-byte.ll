; title: wrong code: instcombine
; bucket: d5655f78c86b
; reach: front-end
; config: passes=instcombine<no-verify-fixpoint> codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"[\FFZZ\01"
@str2 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f1(i32 -1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare ptr @memchr(ptr, i32, i64)

define void @f1(i32 %a1) {
entry:
  %v1 = call ptr @memchr(ptr @str1, i32 %a1, i64 3)
  %v2 = icmp eq ptr %v1, null
  %v3 = zext i1 %v2 to i32
  %v4 = call i32 (ptr, ...) @printf(ptr @str2, i32 %v3)
  ret void
}
