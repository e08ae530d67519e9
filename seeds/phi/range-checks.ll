; A loop whose index is checked against a length in every round.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [5 x [2 x i32]] [[2 x i32] [i32 0, i32 8], [2 x i32] [i32 2, i32 5], [2 x i32] [i32 -3, i32 4], [2 x i32] [i32 6, i32 20], [2 x i32] [i32 1, i32 0]]
@buffer = global [8 x i32] [i32 3, i32 -1, i32 40, i32 7, i32 0, i32 -900, i32 65536, i32 12], align 64
@length = global i32 8

define i64 @f(i32 %x, i32 %y) noinline {
entry:
  %length = load i32, ptr @length, !range !{i32 0, i32 2147483647}
  %any = icmp slt i32 %x, %y
  br i1 %any, label %check, label %end
check:
  %i = phi i32 [ %x, %entry ], [ %i.next, %read ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %read ]
  %i.next = add nsw i32 %i, 1
  %above = icmp sge i32 %i, 0
  %below = icmp slt i32 %i, %length
  %inside = and i1 %above, %below
  br i1 %inside, label %read, label %outside
read:
  %index = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr @buffer, i64 %index
  %item = load i32, ptr %at
  %wide = sext i32 %item to i64
  %sum.next = add i64 %sum, %wide
  %more = icmp slt i32 %i.next, %y
  br i1 %more, label %check, label %end
outside:
  %flipped = xor i64 %sum, -1
  br label %end
end:
  %result = phi i64 [ 1, %entry ], [ %sum.next, %read ], [ %flipped, %outside ]
  ret i64 %result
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
  %more = icmp ult i64 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

declare i32 @printf(ptr, ...)
