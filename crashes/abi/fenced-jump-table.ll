; title: wrong code: indirect call with +seses + llvm.type.test
; bucket: f22a7e29bc91
; reach: supported
; config: passes=lowertypetests codegen=O2 cpu=x86-64 features=+seses
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global ptr @f2
@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() {
entry:
  call void @f2()
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare i1 @llvm.type.test(ptr, metadata)

define void @f1() !type !0 {
entry:
  call void @g1()
  ret void
}

define void @f2() !type !0 {
entry:
  %v1 = call i1 @llvm.type.test(ptr @f1, metadata !"type0")
  %v2 = zext i1 %v1 to i32
  %v3 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v2)
  ret void
}

!0 = !{i64 0, !"type0"}
