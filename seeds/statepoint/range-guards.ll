; Each access follows a guard, and the last call runs off the end of the array.
@format = private constant [4 x i8] c"%d\0A\00"
@samples = global [6 x i32] [i32 4, i32 -9, i32 25, i32 1, i32 70, i32 -3]

define i32 @largest_step(ptr noundef %array, i32 noundef %length, i32 noundef %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %checked ]
  %best = phi i32 [ 0, %entry ], [ %better, %checked ]
  %inside = icmp ult i32 %i, %length
  call void (i1, ...) @llvm.experimental.guard(i1 %inside) [ "deopt"(i32 3, i32 %i, i32 %best) ]
  %here = getelementptr inbounds i32, ptr %array, i32 %i
  %left = load i32, ptr %here
  %next = add i32 %i, 1
  %ahead = icmp ult i32 %next, %length
  %widenable = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %ahead, %widenable
  br i1 %go, label %checked, label %failed
failed:
  %slow = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 8, i32 %i, i32 %best, i32 %left) ]
  ret i32 %slow
checked:
  %there = getelementptr inbounds i32, ptr %array, i32 %next
  %right = load i32, ptr %there
  %step = sub i32 %right, %left
  %better = call i32 @llvm.smax.i32(i32 %best, i32 %step)
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %better
}

define i32 @main() {
  %short = call i32 @largest_step(ptr @samples, i32 6, i32 3)
  call i32 (ptr, ...) @printf(ptr @format, i32 %short)
  %whole = call i32 @largest_step(ptr @samples, i32 6, i32 5)
  call i32 (ptr, ...) @printf(ptr @format, i32 %whole)
  %beyond = call i32 @largest_step(ptr @samples, i32 6, i32 6) [ "deopt"(i32 %short, i32 %whole) ]
  ret i32 %beyond
}

declare i32 @printf(ptr, ...)
declare void @llvm.experimental.guard(i1, ...)
declare i1 @llvm.experimental.widenable.condition()
declare i32 @llvm.experimental.deoptimize.i32(...)
declare i32 @llvm.smax.i32(i32, i32)
