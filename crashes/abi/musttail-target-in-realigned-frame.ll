; title: wrong code: musttail call with overaligned-alloca, x86 isel
; bucket: 481558d337e9
; reach: supported
; config: passes=lowertypetests codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f2(i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i1 @llvm.type.test(ptr, metadata)

define void @f1(i32 %a1) {
entry:
  %v1 = alloca ptr, align 8
  %v2 = alloca i32, align 64
  store i32 0, ptr %v2, align 4
  %v3 = call i1 @llvm.type.test(ptr null, metadata !"type0")
  %v4 = zext i1 %v3 to i32
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v4)
  store volatile ptr @f2, ptr %v1, align 8
  %v6 = load ptr, ptr %v1, align 8
  musttail call void %v6(i32 1)
  ret void
}

define void @f2(i32 %a1) !type !0 {
entry:
  %v1 = icmp eq i32 %a1, 1
  br i1 %v1, label %bb2, label %bb1

bb1:
  call void @f1(i32 0)
  ret void

bb2:
  ret void
}

!0 = !{i64 0, !"type0"}
