; Compares two records field by field, and by memcmp.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [4 x [2 x i32]] [[2 x i32] [i32 1, i32 2], [2 x i32] [i32 7, i32 7], [2 x i32] [i32 -1, i32 255], [2 x i32] [i32 65536, i32 1]]
@left = global [4 x i32] [i32 5, i32 0, i32 9, i32 11]
@right = global [4 x i32] [i32 5, i32 0, i32 9, i32 11]

define i64 @f(i32 %x, i32 %y) noinline {
entry:
  %left.1 = getelementptr inbounds i32, ptr @left, i64 1
  %right.1 = getelementptr inbounds i32, ptr @right, i64 1
  store volatile i32 %x, ptr %left.1
  store volatile i32 %y, ptr %right.1
  %order = call i32 @memcmp(ptr @left, ptr @right, i64 11)
  %before = icmp slt i32 %order, 0
  br label %first
first:
  %a = load i32, ptr @left
  %b = load i32, ptr @right
  %same.0 = icmp eq i32 %a, %b
  br i1 %same.0, label %second, label %end
second:
  %c = load i32, ptr %left.1
  %d = load i32, ptr %right.1
  %same.1 = icmp eq i32 %c, %d
  br label %end
end:
  %same = phi i1 [ false, %first ], [ %same.1, %second ]
  %high = select i1 %before, i64 2, i64 0
  %low = zext i1 %same to i64
  %both = or i64 %high, %low
  ret i64 %both
}

declare i32 @memcmp(ptr, ptr, i64)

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
