; Signatures, conventions and attributes, through direct, indirect and guaranteed tail calls.
%pair = type { i16, i64, i16 }

@format = private constant [11 x i8] c"%d %d %ld\0A\00"
@target = internal global ptr @scale
@record = global %pair { i16 3, i64 40, i16 5 }
@unused = global i32 9

define internal fastcc i32 @scale(i32 %factor, i8 signext %spare, i32 %value) noinline {
  %product = mul nsw i32 %factor, %value
  ret i32 %product
}

define swifttailcc i64 @finish(i64 %sum) {
  ret i64 %sum
}

define swifttailcc i64 @start(i64 %left, i64 %right) {
  %sum = xor i64 %left, %right
  %result = musttail call swifttailcc i64 @finish(i64 %sum)
  ret i64 %result
}

define i64 @middle(ptr byval(%pair) %copy) "frame-pointer"="all" {
  %field = getelementptr %pair, ptr %copy, i32 0, i32 1
  %value = load i64, ptr %field
  ret i64 %value
}

define i32 @second(i32 %count, ...) {
  %list = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, i32
  %wanted = va_arg ptr %list, i32
  ret i32 %wanted
}

define void @ignore(...) {
  ret void
}

define i32 @countdown(i32 %left) {
entry:
  %done = icmp eq i32 %left, 0
  br i1 %done, label %stop, label %again
again:
  %less = sub i32 %left, 1
  %deeper = call i32 @countdown(i32 %less)
  ret i32 %deeper
stop:
  ret i32 0
}

define i32 @main() {
  %callee = load ptr, ptr @target
  %scaled = call fastcc i32 %callee(i32 6, i8 signext 1, i32 7)
  %read = call i32 (i32, ...) @second(i32 2, i32 111, i32 222, i32 333)
  %wide = call i64 @middle(ptr byval(%pair) @record)
  %mixed = call swifttailcc i64 @start(i64 %wide, i64 2)
  call void (...) @ignore(double 2.5) cold
  call i32 (ptr, ...) @printf(ptr @format, i32 %scaled, i32 %read, i64 %mixed)
  %status = call i32 @countdown(i32 5)
  ret i32 %status
}

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
