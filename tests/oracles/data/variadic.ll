declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define i32 @difference(i32 %unused, ...) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %left = va_arg ptr %list, i32
  %right = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  %result = sub i32 %left, %right
  ret i32 %result
}

define i32 @main() {
  %call = call i32 (i32, ...) @difference(i32 0, i32 9, i32 4)
  ret i32 %call
}
