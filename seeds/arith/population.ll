; Counts bits without a loop or an intrinsic.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [4 x [2 x i32]] [[2 x i32] [i32 0, i32 1], [2 x i32] [i32 -1, i32 4096], [2 x i32] [i32 305419896, i32 -2147483648], [2 x i32] [i32 21845, i32 96]]

define i64 @f(i32 %x, i32 %y) noinline {
  %x1 = lshr i32 %x, 1
  %odd = and i32 %x1, 1431655765
  %twos = sub i32 %x, %odd
  %low = and i32 %twos, 858993459
  %x2 = lshr i32 %twos, 2
  %high = and i32 %x2, 858993459
  %fours = add i32 %low, %high
  %x4 = lshr i32 %fours, 4
  %loose = add i32 %x4, %fours
  %bytes = and i32 %loose, 252645135
  %summed = mul i32 %bytes, 16843009
  %count = lshr i32 %summed, 24
  %turned = call i32 @llvm.fshl.i32(i32 %y, i32 %y, i32 %count)
  %wide = zext i32 %turned to i64
  ret i64 %wide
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
