; Forced unwinding leaves a recursion through C's cleanups, and its stop function jumps to the start.
@format = private constant [7 x i8] c"%d %d\0A\00"
@request = global [4 x i64] [i64 67, i64 0, i64 0, i64 0], align 16

define i32 @stop(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %frame, ptr %start) {
entry:
  %end.bit = and i32 %actions, 16
  %is.end = icmp ne i32 %end.bit, 0
  br i1 %is.end, label %leave, label %more
leave:
  call void @longjmp(ptr %start, i32 2)
  unreachable
more:
  ret i32 0
}

define i32 @descend(i32 %depth, i32 %sum, ptr %start) noinline personality ptr @__gcc_personality_v0 {
entry:
  %held = mul i32 %sum, 7
  %is.last = icmp eq i32 %depth, 0
  br i1 %is.last, label %cancel, label %deeper
cancel:
  %reason = invoke i32 @_Unwind_ForcedUnwind(ptr @request, ptr @stop, ptr %start) to label %done unwind label %release
deeper:
  %less = sub i32 %depth, 1
  %more = add i32 %held, %depth
  %inner = invoke i32 @descend(i32 %less, i32 %more, ptr %start) to label %done unwind label %release
done:
  %result = phi i32 [ %reason, %cancel ], [ %inner, %deeper ]
  ret i32 %result
release:
  %owned = phi i32 [ %held, %cancel ], [ %more, %deeper ]
  %pad = landingpad { ptr, i32 } cleanup
  call i32 (ptr, ...) @printf(ptr @format, i32 %depth, i32 %owned)
  resume { ptr, i32 } %pad
}

define void @thread(i32 %depth) noinline {
entry:
  %start = alloca [25 x i64], align 16
  %how = call i32 @_setjmp(ptr %start)
  %is.new = icmp eq i32 %how, 0
  br i1 %is.new, label %work, label %done
work:
  call i32 @descend(i32 %depth, i32 1, ptr %start)
  br label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %how, i32 %depth)
  ret void
}

define i32 @main() {
  call void @thread(i32 3)
  call void @thread(i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i32 @_setjmp(ptr) returns_twice nounwind "gc-leaf-function"
declare void @longjmp(ptr, i32) noreturn nounwind "gc-leaf-function"
declare i32 @_Unwind_ForcedUnwind(ptr, ptr, ptr)
declare i32 @__gcc_personality_v0(...)
