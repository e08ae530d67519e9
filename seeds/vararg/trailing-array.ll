; A loop copies the variadic arguments into the array at the end of a large record.
%message = type { i32, [40 x i16], double, [0 x i64] }

@format = private constant [13 x i8] c"%ld %ld %ld\0A\00"

define internal fastcc ptr @reserve(i32 %count) noinline {
  %wide = zext i32 %count to i64
  %words = shl i64 %wide, 3
  %size = add i64 %words, 96
  %message = call ptr @malloc(i64 %size)
  store i32 %count, ptr %message
  ret ptr %message
}

define ptr @compose(i32 %count, ...) {
entry:
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %message = call fastcc ptr @reserve(i32 %count)
  br label %copy
copy:
  %i = phi i32 [ 0, %entry ], [ %i.next, %copy ]
  %word = va_arg ptr %list, i64
  %slot = getelementptr %message, ptr %message, i32 0, i32 3, i32 %i
  store i64 %word, ptr %slot
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %count
  br i1 %more, label %copy, label %done
done:
  call void @llvm.va_end.p0(ptr %list)
  ret ptr %message
}

define i32 @main() {
  %message = call ptr (i32, ...) @compose(i32 7, i64 101, i64 -202, i64 303, i64 404, i64 -505, i64 606, i64 707)
  %words = getelementptr %message, ptr %message, i64 0, i32 3
  %all = load <7 x i64>, ptr %words, align 8
  %mixed = call i64 @llvm.vector.reduce.xor.v7i64(<7 x i64> %all)
  %last.register = extractelement <7 x i64> %all, i32 4
  %first.stack = extractelement <7 x i64> %all, i32 5
  call i32 (ptr, ...) @printf(ptr @format, i64 %mixed, i64 %last.register, i64 %first.stack)
  call void @free(ptr %message)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @llvm.vector.reduce.xor.v7i64(<7 x i64>)
