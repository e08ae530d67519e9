; A thunk changes the fixed argument and forwards the rest without naming them.
@format = private constant [12 x i8] c"%ld %a %ld\0A\00"

define void @record(i64 %key, ...) noinline {
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %x = va_arg ptr %list, double
  %n = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  call i32 (ptr, ...) @printf(ptr @format, i64 %key, double %x, i64 %n)
  ret void
}

define void @adjust(i64 %key, ...) noinline "thunk" {
  %adjusted = sub i64 %key, 16
  musttail call void (i64, ...) @record(i64 %adjusted, ...)
  ret void
}

define i32 @main() {
  call void (i64, ...) @adjust(i64 400, double 6.25, i64 -31)
  call void (i64, ...) @record(i64 7, double -0.125, i64 5000000000)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
