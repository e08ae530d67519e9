; A cyclic redundancy check, one bit a round.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [4 x [2 x i16]] [[2 x i16] [i16 0, i16 1], [2 x i16] [i16 -1, i16 200], [2 x i16] [i16 4660, i16 -32768], [2 x i16] [i16 77, i16 77]]

define i64 @f(i16 %x, i16 %y) noinline {
entry:
  br label %round
round:
  %bit = phi i8 [ 0, %entry ], [ %bit.next, %round ]
  %sum = phi i16 [ %x, %entry ], [ %sum.next, %round ]
  %data = phi i16 [ %y, %entry ], [ %data.next, %round ]
  %mixed = xor i16 %sum, %data
  %low = and i16 %mixed, 1
  %clear = icmp eq i16 %low, 0
  %shifted = lshr i16 %sum, 1
  %divided = xor i16 %shifted, -24575
  %sum.next = select i1 %clear, i16 %shifted, i16 %divided
  %data.next = lshr i16 %data, 1
  %bit.next = add nuw i8 %bit, 1
  %more = icmp ult i8 %bit, 7
  br i1 %more, label %round, label %end
end:
  %wide = zext i16 %sum.next to i64
  ret i64 %wide
}

define i32 @main() noinline optnone {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at.x = getelementptr [2 x i16], ptr @inputs, i64 %row, i64 0
  %at.y = getelementptr [2 x i16], ptr @inputs, i64 %row, i64 1
  %x = load i16, ptr %at.x
  %y = load i16, ptr %at.y
  %result = call i64 @f(i16 %x, i16 %y)
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  %next = add i64 %row, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

declare i32 @printf(ptr, ...)
