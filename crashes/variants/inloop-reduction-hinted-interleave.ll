; title: wrong code: -prefer-inloop-reductions with loop, loop-vectorize
; bucket: 172b3805841f
; reach: off-path
; config: passes=loop-vectorize codegen=O2 cpu=x86-64 flags=-prefer-inloop-reductions
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: wrong-code
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  call void @f1(i64 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @f1(i64 %a1) {
entry:
  br label %bb1

bb1:
  %v1 = phi i64 [ %v3, %bb1 ], [ 0, %entry ]
  %v2 = phi i64 [ %v4, %bb1 ], [ 1, %entry ]
  %v3 = add i64 1, %v1
  %v4 = add i64 %v2, 1
  %v5 = icmp eq i64 %v2, %a1
  br i1 %v5, label %bb2, label %bb1, !llvm.loop !0

bb2:
  %v6 = call i32 (ptr, ...) @printf(ptr @str1, i64 %v3)
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.interleave.count", i32 2}
!2 = !{!"llvm.loop.estimated_trip_count", i32 1}
