; A property is read through a patched cache, with a slow path and a point of invalidation.
@format = private constant [5 x i8] c"%lx\0A\00"
@object = global [3 x i64] [i64 2, i64 17, i64 40]

define preserve_mostcc i64 @look_up(ptr %object, i64 %key) noinline {
  %slot = getelementptr inbounds i64, ptr %object, i64 %key
  %value = load i64, ptr %slot
  ret i64 %value
}

define i64 @read_all(ptr %object) noinline {
entry:
  br label %loop
loop:
  %key = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i64 [ 0, %entry ], [ %sum, %loop ]
  %cached = call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 1, i32 14, ptr null, i32 2, ptr %object, i64 %key, i64 %total)
  %value = call preserve_mostcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 15, ptr @look_up, i32 2, ptr %object, i64 %key, i64 %cached)
  %mixed = xor i64 %total, %cached
  %sum = add i64 %mixed, %value
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 3, i32 5, i64 %key, i64 %sum, i32 -1)
  %next = add i64 %key, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i64 %sum
}

define i32 @main() {
  %sum = call i64 @read_all(ptr @object)
  call i32 (ptr, ...) @printf(ptr @format, i64 %sum)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
declare void @llvm.experimental.stackmap(i64, i32, ...)
