; Walks two pointers towards each other, swapping, then scans for a zero byte.
@format = private constant [6 x i8] c"%llx\0A\00"
@inputs = global [4 x [2 x i8]] [[2 x i8] [i8 0, i8 15], [2 x i8] [i8 3, i8 9], [2 x i8] [i8 7, i8 7], [2 x i8] [i8 1, i8 14]]
@buffer = global [32 x i8] c"a quick walk over thirty bytes.\00", align 64

define i64 @f(i8 %x, i8 %y) noinline {
entry:
  %from = and i8 %x, 7
  %to = and i8 %y, 15
  %first = getelementptr inbounds i8, ptr @buffer, i8 %from
  %last = getelementptr inbounds i8, ptr @buffer, i8 %to
  br label %test
test:
  %up = phi ptr [ %first, %entry ], [ %up.next, %swap ]
  %down = phi ptr [ %last, %entry ], [ %down.next, %swap ]
  %apart = icmp ult ptr %up, %down
  br i1 %apart, label %swap, label %scan
swap:
  %a = load i8, ptr %up
  %b = load i8, ptr %down
  store i8 %b, ptr %up
  store i8 %a, ptr %down
  %up.next = getelementptr inbounds i8, ptr %up, i64 1
  %down.next = getelementptr inbounds i8, ptr %down, i64 -1
  br label %test
scan:
  %at = phi ptr [ %up, %test ], [ %at.next, %scan ]
  %byte = load i8, ptr %at
  %at.next = getelementptr inbounds i8, ptr %at, i64 1
  %ended = icmp eq i8 %byte, 0
  br i1 %ended, label %end, label %scan
end:
  %end.address = ptrtoint ptr %at to i64
  %start.address = ptrtoint ptr %first to i64
  %length = sub i64 %end.address, %start.address
  %word = load i64, ptr %first, align 1
  %mixed = add i64 %word, %length
  ret i64 %mixed
}

define i32 @main() noinline optnone {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at.x = getelementptr [2 x i8], ptr @inputs, i64 %row, i64 0
  %at.y = getelementptr [2 x i8], ptr @inputs, i64 %row, i64 1
  %x = load i8, ptr %at.x
  %y = load i8, ptr %at.y
  %result = call i64 @f(i8 %x, i8 %y)
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  %next = add i64 %row, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

declare i32 @printf(ptr, ...)
