; A loop that applies wide operations from a table to a running value.
@format = private constant [9 x i8] c"%lx %lx\0A\00"
@operations = global [2 x ptr] [ptr @scale, ptr @fold]

define internal fastcc i128 @scale(i128 %value, <3 x i32> %by) {
  %lane = extractelement <3 x i32> %by, i32 2
  %factor = zext i32 %lane to i128
  %r = mul i128 %value, %factor
  ret i128 %r
}

define internal fastcc i128 @fold(i128 %value, <3 x i32> %by) {
  %bits = bitcast <3 x i32> %by to i96
  %wide = sext i96 %bits to i128
  %r = xor i128 %value, %wide
  ret i128 %r
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %value = phi i128 [ 987654321987654321, %entry ], [ %value.next, %loop ]
  %which = and i32 %i, 1
  %slot = getelementptr inbounds [2 x ptr], ptr @operations, i32 0, i32 %which
  %operation = load ptr, ptr %slot
  %by = insertelement <3 x i32> <i32 0, i32 77, i32 -19>, i32 %i, i32 0
  %value.next = call fastcc i128 %operation(i128 %value, <3 x i32> %by)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 3
  br i1 %more, label %loop, label %done
done:
  %top = lshr i128 %value.next, 64
  %high = trunc i128 %top to i64
  %low = trunc i128 %value.next to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %high, i64 %low)
  ret i32 0
}

declare i32 @printf(ptr, ...)
