; title: wrong code: win64cc musttail call, x86 isel
; bucket: 29eb272f32d3
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  call win64cc void @f2(<2 x i32> zeroinitializer, i64 0, i64 0, <2 x i32> zeroinitializer, <2 x i32> zeroinitializer)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define win64cc void @f1(<2 x i32> %a1, i64 %a2, i64 %a3, <2 x i32> %a4, <2 x i32> %a5) {
entry:
  %v1 = bitcast <2 x i32> %a1 to i64
  %v2 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v1)
  ret void
}

define win64cc void @f2(<2 x i32> %a1, i64 %a2, i64 %a3, <2 x i32> %a4, <2 x i32> %a5) {
entry:
  musttail call win64cc void @f1(<2 x i32> <i32 2, i32 0>, i64 0, i64 0, <2 x i32> zeroinitializer, <2 x i32> zeroinitializer)
  ret void
}
