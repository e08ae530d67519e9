; The second guard fails on the second call. Widening moves that failure to the first guard.
@format = private constant [4 x i8] c"%d\0A\00"
@length = global i32 6

declare i32 @printf(ptr, ...)
declare void @llvm.experimental.guard(i1, ...)

define void @visit(i32 %index, i32 %length) noinline {
  %state = add i32 %index, 100
  %first = icmp ult i32 %index, %length
  call void (i1, ...) @llvm.experimental.guard(i1 %first) [ "deopt"(i32 1, i32 %state) ]
  call i32 (ptr, ...) @printf(ptr @format, i32 %index)
  %ahead = add i32 %index, 2
  %second = icmp ult i32 %ahead, %length
  call void (i1, ...) @llvm.experimental.guard(i1 %second) [ "deopt"(i32 2, i32 %state) ]
  ret void
}

define i32 @main() {
  %length = load volatile i32, ptr @length
  call void @visit(i32 1, i32 %length) [ "deopt"(i32 50) ]
  call void @visit(i32 5, i32 %length) [ "deopt"(i32 51) ]
  ret i32 1
}
