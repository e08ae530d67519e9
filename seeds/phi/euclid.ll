; Euclid's algorithm with its cofactors: two pairs of phis that trade places.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [5 x [2 x i32]] [[2 x i32] [i32 240, i32 46], [2 x i32] [i32 17, i32 0], [2 x i32] [i32 -1, i32 65535], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 832040, i32 1597]]

define i64 @f(i32 %x, i32 %y) noinline {
entry:
  br label %test
test:
  %a = phi i32 [ %x, %entry ], [ %b, %step ]
  %b = phi i32 [ %y, %entry ], [ %rest, %step ]
  %s = phi i16 [ 1, %entry ], [ %t, %step ]
  %t = phi i16 [ 0, %entry ], [ %t.next, %step ]
  %ended = icmp eq i32 %b, 0
  br i1 %ended, label %end, label %step
step:
  %times = udiv i32 %a, %b
  %rest = urem i32 %a, %b
  %short = trunc i32 %times to i16
  %scaled = mul i16 %short, %t
  %t.next = sub i16 %s, %scaled
  br label %test
end:
  %divisor = zext i32 %a to i64
  %factor = sext i16 %s to i64
  %high = shl i64 %factor, 32
  %both = or i64 %high, %divisor
  ret i64 %both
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
