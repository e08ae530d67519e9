; Phis, a switch, vectors and odd widths.
@format = private constant [4 x i8] c"%d\0A\00"
@lanes = global <8 x i16> <i16 11, i16 12, i16 13, i16 14, i16 15, i16 16, i16 17, i16 18>
@divisor = global i32 -7

define i32 @main() {
entry:
  %log = alloca i32
  %cell = alloca i32
  store i32 undef, ptr %log
  br label %head
head:
  %round = phi i13 [ 3, %entry ], [ %next, %latch ]
  %total = phi i32 [ 500, %entry ], [ %sum, %latch ]
  switch i13 %round, label %divide [
    i13 4, label %skip
    i13 77, label %never
  ]
never:
  store i32 4242, ptr @divisor
  br label %latch
skip:
  br label %latch
divide:
  %by = load i32, ptr @divisor, !note !0
  %quotient = sdiv i32 %total, %by
  br label %latch
latch:
  %part = phi i32 [ 1, %skip ], [ %quotient, %divide ], [ 2, %never ]
  %sum = add nsw i32 %total, %part
  %next = add i13 %round, 1
  %more = icmp ult i13 %next, 7
  br i1 %more, label %head, label %leave
leave:
  store i32 %sum, ptr %cell
  br label %report
report:
  %vector = load <8 x i16>, ptr @lanes
  %turned = shufflevector <8 x i16> %vector, <8 x i16> poison, <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 0>
  %lane = extractelement <8 x i16> %turned, i32 2
  %extra = sext i16 %lane to i32
  %kept = load i32, ptr %cell
  %answer = sub i32 %kept, %extra
  call i32 (ptr, ...) @printf(ptr @format, i32 %answer)
  ret i32 0
orphan:
  ret i32 99
}

declare i32 @printf(ptr, ...)

!0 = !{}
