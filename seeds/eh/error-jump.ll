; A variadic error function jumps back past an invoke, and the caller tries again with less.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@recovery = global [25 x i64] zeroinitializer, align 16

define void @fail(i32 %code, ...) noinline {
  %list = alloca { i32, i32, ptr, ptr }
  call void @llvm.va_start.p0(ptr %list)
  %wanted = va_arg ptr %list, i64
  %limit = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  call i32 (ptr, ...) @printf(ptr @format, i64 %wanted, i64 %limit)
  call void @longjmp(ptr @recovery, i32 %code)
  unreachable
}

define i64 @reserve(i64 %wanted, i64 %limit) noinline personality ptr @__gxx_personality_v0 {
entry:
  %over = icmp sgt i64 %wanted, %limit
  br i1 %over, label %refuse, label %done
refuse:
  invoke void (i32, ...) @fail(i32 3, i64 %wanted, i64 %limit) to label %done unwind label %release
release:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
done:
  %granted = phi i64 [ %wanted, %entry ], [ 0, %refuse ]
  ret i64 %granted
}

define i64 @negotiate(i64 %start, i64 %limit) noinline {
entry:
  %asked = alloca i64
  store volatile i64 %start, ptr %asked
  %code = call i32 @_setjmp(ptr @recovery)
  %wide = sext i32 %code to i64
  %last = load volatile i64, ptr %asked
  %less = lshr i64 %last, %wide
  store volatile i64 %less, ptr %asked
  %granted = call i64 @reserve(i64 %less, i64 %limit)
  call i32 (ptr, ...) @printf(ptr @format, i64 %granted, i64 %start)
  ret i64 %granted
}

define i32 @main() {
  %first = call i64 @negotiate(i64 5000, i64 100)
  call i64 @negotiate(i64 %first, i64 90)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i32 @_setjmp(ptr) returns_twice nounwind "gc-leaf-function"
declare void @longjmp(ptr, i32) noreturn nounwind "gc-leaf-function"
declare i32 @__gxx_personality_v0(...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
