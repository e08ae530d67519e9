; Prints the results of operations that C spells in another way than IR, on operands at the edges.
@format = private constant [6 x i8] c"%llx\0A\00"
@table = internal global { i8, [3 x i16], ptr } { i8 -1, [3 x i16] [i16 1, i16 -2, i16 3], ptr @odd }
@odd = global [4 x i8] c"\81\22\3F\00"

declare i32 @printf(ptr, ...)

define internal void @show(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

define signext i8 @narrow(i8 signext %a, i16 %b, i1 %c) {
  %product = mul i16 %b, %b
  %wide = zext i16 %product to i64
  call void @show(i64 %wide)
  %sum = add i1 %c, %c
  %less = icmp slt i1 %c, %sum
  %mask = sext i1 %less to i64
  call void @show(i64 %mask)
  %shifted = ashr i8 %a, 3
  %rotated = call i8 @llvm.fshl.i8(i8 %a, i8 %shifted, i8 11)
  %clamped = call i8 @llvm.smin.i8(i8 %rotated, i8 -3)
  %quotient = sdiv i8 %clamped, 3
  ret i8 %quotient
}

define void @wide(i200 %a, ptr %bytes) {
  %loaded = load i24, ptr %bytes, align 1
  %extended = sext i24 %loaded to i200
  %rest = srem i200 %a, %extended
  %pair = call { i200, i1 } @llvm.uadd.with.overflow.i200(i200 %a, i200 %a)
  %carry = extractvalue { i200, i1 } %pair, 1
  %chosen = select i1 %carry, i200 %rest, i200 0
  %low = trunc i200 %chosen to i64
  call void @show(i64 %low)
  ret void
}

define void @lanes(<3 x i32> %a, <4 x float> %b) {
  %four = shufflevector <3 x i32> %a, <3 x i32> <i32 7, i32 8, i32 9>, <4 x i32> <i32 2, i32 0, i32 4, i32 1>
  %real = sitofp <4 x i32> %four to <4 x float>
  %less = fcmp ult <4 x float> %real, %b
  %bits = bitcast <4 x i1> %less to i4
  %shown = zext i4 %bits to i64
  call void @show(i64 %shown)
  %chosen = select <4 x i1> %less, <4 x i32> %four, <4 x i32> <i32 100, i32 200, i32 300, i32 400>
  %halved = ashr <4 x i32> %chosen, <i32 1, i32 1, i32 1, i32 1>
  %whole = bitcast <4 x i32> %halved to i128
  %middle = lshr i128 %whole, 40
  %low = trunc i128 %middle to i64
  call void @show(i64 %low)
  ret void
}

define void @copies(ptr sret(i64) %result, ptr byval(i32) %own) {
  %old = atomicrmw add ptr %own, i32 5 seq_cst
  %new = load i32, ptr %own, align 1
  %both = add i32 %old, %new
  %wide = zext i32 %both to i64
  store i64 %wide, ptr %result, align 1
  ret void
}

define i32 @main() {
entry:
  %slot = alloca i64
  %small = call signext i8 @narrow(i8 signext -125, i16 -1, i1 true)
  %shown = sext i8 %small to i64
  call void @show(i64 %shown)
  %field = getelementptr { i8, [3 x i16], ptr }, ptr @table, i32 0, i32 2
  %bytes = load ptr, ptr %field
  call void @wide(i200 -123456789012345678901234567890, ptr %bytes)
  call void @lanes(<3 x i32> <i32 -5, i32 6, i32 1>, <4 x float> <float 0x7FF8000000000000, float -0.0, float 0.5, float 6.5>)
  br label %loop
loop:
  %a = phi i64 [ 1, %entry ], [ %b, %loop ]
  %b = phi i64 [ 2, %entry ], [ %a, %loop ]
  %count = phi i8 [ 0, %entry ], [ %next, %loop ]
  %back = sub i8 0, %count
  %item = getelementptr i16, ptr getelementptr (i8, ptr @table, i64 6), i8 %back
  %value = load i16, ptr %item
  %wide = sext i16 %value to i64
  %mixed = mul nsw i64 %wide, %a
  call void @show(i64 %mixed)
  %next = add i8 %count, 1
  switch i8 %next, label %loop [ i8 3, label %done ]
done:
  %copied = alloca i32
  store i32 40, ptr %copied
  call void @copies(ptr sret(i64) %slot, ptr byval(i32) %copied)
  %sum = load i64, ptr %slot
  call void @show(i64 %sum)
  %unchanged = load i32, ptr %copied
  ret i32 %unchanged
}
