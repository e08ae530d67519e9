; Part of the module of assembly_test.c: calls a function on each row, and prints a checksum.
@memory = global <2 x i64> zeroinitializer
@sum = global i64 0
@format = constant [5 x i8] c"%lx\0A\00"
declare i32 @printf(ptr, ...)

define void @mix(i64 %value) {
  %sum = load i64, ptr @sum
  %turned = call i64 @llvm.fshl.i64(i64 %sum, i64 %sum, i64 23)
  %added = add i64 %turned, %value
  %mixed = mul i64 %added, 6364136223846793005
  store i64 %mixed, ptr @sum
  ret void
}

define void @mix_lanes(<2 x i64> %lanes) {
  %low = extractelement <2 x i64> %lanes, i64 0
  %high = extractelement <2 x i64> %lanes, i64 1
  call void @mix(i64 %low)
  call void @mix(i64 %high)
  ret void
}

define void @run(ptr %function) {
entry:
  store i64 0, ptr @sum
  %count = load i64, ptr @row_count
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr [4 x i64], ptr @rows, i64 %i
  %row = load <4 x i64>, ptr %at, align 8
  %c = extractelement <4 x i64> %row, i64 0
  %b = extractelement <4 x i64> %row, i64 1
  %a = extractelement <4 x i64> %row, i64 2
  %d = extractelement <4 x i64> %row, i64 3
  %x = shufflevector <4 x i64> %row, <4 x i64> poison, <2 x i32> <i32 0, i32 2>
  %y = shufflevector <4 x i64> %row, <4 x i64> poison, <2 x i32> <i32 1, i32 3>
  store <2 x i64> %y, ptr @memory
  call void %function(i64 %c, i64 %b, i64 %a, i64 %d, <2 x i64> %x, <2 x i64> %y)
  %left = load <2 x i64>, ptr @memory
  call void @mix_lanes(<2 x i64> %left)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %end, label %loop
end:
  %sum = load i64, ptr @sum
  call i32 (ptr, ...) @printf(ptr @format, i64 %sum)
  ret void
}

