; Updates bit-fields of a record on the stack, copies it, and reads the copy in other widths.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [4 x [2 x i32]] [[2 x i32] [i32 0, i32 7], [2 x i32] [i32 -1, i32 300], [2 x i32] [i32 123456789, i32 -2], [2 x i32] [i32 -2147483648, i32 31]]

define i64 @f(i32 %x, i32 %y) noinline {
  %record = alloca { i32, i16, i16 }, align 8
  %copy = alloca [8 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %record, i8 90, i64 8, i1 false)
  %old = load i32, ptr %record
  %kept = and i32 %old, -8161
  %field = and i32 %x, 255
  %placed = shl i32 %field, 5
  %new = or i32 %kept, %placed
  store i32 %new, ptr %record
  %last = getelementptr inbounds i8, ptr %record, i64 6
  %short = trunc i32 %y to i16
  store i16 %short, ptr %last
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %record, i64 8, i1 false)
  %inner = getelementptr inbounds i8, ptr %copy, i64 1
  %middle = load i48, ptr %inner, align 1
  %whole = load i64, ptr %copy
  %wide = sext i48 %middle to i64
  %mixed = sub i64 %whole, %wide
  ret i64 %mixed
}

define i32 @main() noinline optnone {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at.x = getelementptr [2 x i32], ptr @inputs, i64 %row, i64 0
  %at.y = getelementptr [2 x i32], ptr @inputs, i64 %row, i64 1
  %x = load i32, ptr %at.x
  %y = load i32, ptr %at.y
  %result = call i64 @f(i32 %x, i32 %y)
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  %next = add i64 %row, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

declare i32 @printf(ptr, ...)
