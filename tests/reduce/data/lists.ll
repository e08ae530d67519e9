; Constructors, module flags, a profile, loop hints and an intrinsic with a C signature.
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 11, ptr @set_up, ptr null },
  { i32, ptr, ptr } { i32 22, ptr @idle, ptr null }]
@limit = global i32 0
@real = global half 3.0

define void @set_up() !prof !0 {
  store i32 -9, ptr @limit
  ret void
}

define void @idle() {
  ret void
}

define i32 @main() {
entry:
  %limit = load i32, ptr @limit
  %real = load half, ptr @real
  %long = call i64 @llvm.llrint.i64.f16(half %real)
  %rounds = trunc i64 %long to i32
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %again = icmp slt i32 %next, %rounds
  br i1 %again, label %loop, label %done, !llvm.loop !1
done:
  %share = sdiv i32 %limit, %next
  %status = and i32 %share, 63
  ret i32 %status
}

declare i64 @llvm.llrint.i64.f16(half)

!llvm.module.flags = !{!4, !5}

!0 = !{!"function_entry_count", i64 7}
!1 = distinct !{!1, !2, !3}
!2 = !{!"llvm.loop.unroll.count", i32 2}
!3 = !{!"llvm.loop.distribute.enable", i1 true}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"uwtable", i32 2}
