; title: wrong code: ghccc dynamic-alloca with overaligned-alloca, x86 isel
; bucket: dc6828e480c8
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: agree
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global ptr null
@str1 = private constant [5 x i8] c"%ld\0A\00"
@g2 = global i32 0

define i32 @main() {
entry:
  call void @f3(i32 0, i32 0, i64 39, ptr null)
  ret i32 0
}

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

declare i32 @printf(ptr, ...)

declare ptr @llvm.eh.dwarf.cfa(i32)

define ghccc void @f1() {
entry:
  ret void
}

declare ptr @llvm.stacksave.p0()

declare void @llvm.stackrestore.p0(ptr)

define void @f2(i32 %a1) {
entry:
  ret void
}

define void @f3(i32 %a1, i32 %a2, i64 %a3, ptr %a4) {
entry:
  %v1 = call ptr @__cxa_allocate_exception(i64 0)
  %v2 = call ptr @llvm.stacksave.p0()
  %v3 = alloca i64, i64 %a3, align 64
  store i64 0, ptr %v3, align 8
  call ghccc void @f1()
  %v4 = load i64, ptr %v3, align 8
  call void @llvm.stackrestore.p0(ptr %v2)
  %v5 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v4)
  %v6 = call ptr @llvm.eh.dwarf.cfa(i32 0)
  call void @f2(i32 %a2)
  store ptr %v6, ptr @g1, align 8
  store i32 %a1, ptr @g2, align 4
  call void @__cxa_throw(ptr %v1, ptr %a4, ptr null)
  ret void
}
