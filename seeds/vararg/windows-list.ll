; The Windows convention, whose list is one pointer over eight-byte slots.
@format = private constant [12 x i8] c"%ld %a %ld\0A\00"

define win64cc i64 @gather(i32 %first, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i64
  %x = va_arg ptr %list, double
  %b = va_arg ptr %list, i64
  %c = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, double %x, i64 %b)
  %wide = sext i32 %first to i64
  %r = mul i64 %c, %wide
  ret i64 %r
}

define i32 @main() {
  %r = call win64cc i64 (i32, ...) @gather(i32 3, i64 -12, double 40.5, i64 8589934592, i64 19)
  %status = trunc i64 %r to i32
  ret i32 %status
}

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
