; Multiplies bytes in pairs and sums their absolute differences, as image code does.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [4 x [2 x i64]] [[2 x i64] [i64 0, i64 -1], [2 x i64] [i64 81985529216486895, i64 255], [2 x i64] [i64 -9187201950435737472, i64 9187201950435737471], [2 x i64] [i64 72623859790382856, i64 -77]]

define i64 @f(i64 %x, i64 %y) noinline {
  %p = bitcast i64 %x to <8 x i8>
  %q = bitcast i64 %y to <8 x i8>
  %p.signed = sext <8 x i8> %p to <8 x i32>
  %p.wide = zext <8 x i8> %p to <8 x i32>
  %q.wide = zext <8 x i8> %q to <8 x i32>
  %products = mul <8 x i32> %p.signed, %q.wide
  %even = shufflevector <8 x i32> %products, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %products, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %pairs = add <4 x i32> %even, %odd
  %short = trunc <4 x i32> %pairs to <4 x i16>
  %packed = bitcast <4 x i16> %short to i64
  %gaps = sub <8 x i32> %p.wide, %q.wide
  %sizes = call <8 x i32> @llvm.abs.v8i32(<8 x i32> %gaps, i1 false)
  %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %sizes)
  %total = zext i32 %sum to i64
  %mixed = xor i64 %packed, %total
  ret i64 %mixed
}

define i32 @main() noinline optnone {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at.x = getelementptr [2 x i64], ptr @inputs, i64 %row, i64 0
  %at.y = getelementptr [2 x i64], ptr @inputs, i64 %row, i64 1
  %x = load i64, ptr %at.x
  %y = load i64, ptr %at.y
  %result = call i64 @f(i64 %x, i64 %y)
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  %next = add i64 %row, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

declare i32 @printf(ptr, ...)
