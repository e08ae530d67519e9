; title: wrong code: win64cc va_arg with vararg, loop-extract
; bucket: bd85c3ce85ce
; reach: off-path
; config: passes=loop-extract codegen=O2 cpu=x86-64
; llvm-19: wrong-code
; llvm-20: wrong-code
; llvm-21: wrong-code
; llvm-22: wrong-code
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g1 = global ptr null
@g2 = global { [45 x i32], [18 x i32] } zeroinitializer

define i32 @main() {
entry:
  call win64cc void (...) @f1(i32 0)
  ret i32 0
}

declare void @llvm.va_start.p0(ptr)

define win64cc void @f1(...) {
entry:
  call void @llvm.va_start.p0(ptr @g1)
  br label %bb1

bb1:
  %v1 = va_arg ptr @g1, i32
  store i32 %v1, ptr getelementptr (i8, ptr @g2, i64 248), align 4
  br i1 false, label %bb1, label %bb2

bb2:
  br label %bb3

bb3:
  ret void
}
