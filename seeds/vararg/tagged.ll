; The bits of the first argument say whether each of the others is an integer or a double.
@integer = private constant [4 x i8] c"%d\0A\00"
@real = private constant [4 x i8] c"%a\0A\00"

define void @show(i32 %tags, ...) {
entry:
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  br label %next
next:
  %left = phi i32 [ %tags, %entry ], [ %rest, %shown ]
  %is.real = trunc i32 %left to i1
  br i1 %is.real, label %show.real, label %show.integer
show.real:
  %x = va_arg ptr %list, double
  call i32 (ptr, ...) @printf(ptr @real, double %x)
  br label %shown
show.integer:
  %n = va_arg ptr %list, i32
  call i32 (ptr, ...) @printf(ptr @integer, i32 %n)
  br label %shown
shown:
  %rest = lshr i32 %left, 1
  %more = icmp ugt i32 %rest, 1
  br i1 %more, label %next, label %done
done:
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define i32 @main() {
  call void (i32, ...) @show(i32 6, i32 -3, double 0.5)
  call void (i32, ...) @show(i32 2525, double 1.0, i32 2, double 3.0, double 4.0, double 5.0, i32 6, double 7.0, double 8.0, double 9.0, i32 10, i32 11)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
