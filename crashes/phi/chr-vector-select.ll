; title: invalid output: bool-vector with vector + select, "Branch condition is not 'iN' type!", chr
; bucket: 1820cd158042
; reach: front-end
; config: passes=default<O3> codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(<2 x i1> %a1, <2 x i1> %a2) !prof !13 {
entry:
  %v1 = select <2 x i1> %a2, <2 x i64> zeroinitializer, <2 x i64> <i64 2, i64 0>, !prof !14
  %v2 = extractelement <2 x i64> %v1, i64 0
  call void @f2(i64 %v2)
  %v3 = select <2 x i1> %a1, <2 x i64> zeroinitializer, <2 x i64> splat (i64 2), !prof !15
  %v4 = extractelement <2 x i64> %v3, i64 0
  call void @f2(i64 %v4)
  ret void
}

declare void @f2(i64)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!2, !3, !4, !5, !6, !7, !8, !9}
!2 = !{!"ProfileFormat", !"InstrProf"}
!3 = !{!"TotalCount", i64 1000000}
!4 = !{!"MaxCount", i64 10000}
!5 = !{!"MaxInternalCount", i64 10000}
!6 = !{!"MaxFunctionCount", i64 10000}
!7 = !{!"NumCounts", i64 100}
!8 = !{!"NumFunctions", i64 10}
!9 = !{!"DetailedSummary", !10}
!10 = !{!11, !12}
!11 = !{i32 990000, i64 10000, i32 1}
!12 = !{i32 999999, i64 10, i32 1}
!13 = !{!"function_entry_count", i64 10000}
!14 = !{!"branch_weights", i32 1, i32 2000}
!15 = !{!"branch_weights", i32 2000, i32 0}
