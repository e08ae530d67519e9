; A helper reads a copy of the list, and then its owner reads the original.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@cell = global i64 64

define internal i64 @peek(ptr %list) noinline {
  %factor = va_arg ptr %list, i64
  %where = va_arg ptr %list, ptr
  %value = load i64, ptr %where
  %r = mul i64 %value, %factor
  ret i64 %r
}

define i64 @apply(i64 %bias, double %unused, ...) {
  %list = alloca { i32, i32, ptr, ptr }, align 16
  %copy = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %product = call i64 @peek(ptr %copy)
  call void @llvm.va_end.p0(ptr %copy)
  %factor = va_arg ptr %list, i64
  %where = va_arg ptr %list, ptr
  call void @llvm.va_end.p0(ptr %list)
  store i64 %product, ptr %where
  %r = add i64 %factor, %bias
  ret i64 %r
}

define i32 @main() {
  %r = call i64 (i64, double, ...) @apply(i64 1000, double 1.5, i64 -9, ptr @cell)
  %cell = load i64, ptr @cell
  call i32 (ptr, ...) @printf(ptr @format, i64 %r, i64 %cell)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
