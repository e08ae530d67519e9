; Every kind of site that a JIT patches.
@format = private constant [17 x i8] c"%lx %lx %lx %lx\0A\00"
@seed = global i64 7000

declare i32 @printf(ptr, ...)
declare void @llvm.experimental.stackmap(i64, i32, ...)
declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
declare double @llvm.experimental.patchpoint.f64(i64, i32, ptr, i32, ...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare i64 @llvm.experimental.gc.result.i64(token)

define i64 @difference(i64 %a, i64 %b) noinline {
  %r = sub i64 %a, %b
  ret i64 %r
}

define i32 @main() gc "statepoint-example" {
entry:
  %x = load volatile i64, ptr @seed
  %state = add i64 %x, 11
  %narrow = trunc i64 %x to i8
  %real = sitofp i64 %x to double
  ; It has the form of a statepoint's record, and no shadow before a loop's header.
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 0, i32 0, i32 0, i32 0, i32 0, i64 %state, i8 %narrow, double %real, i64 81985529216486895)
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %cached = call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 0, i32 12, ptr null, i32 2, i64 %i, i64 %x, i64 %next)
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done

done:
  %called = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 4, i32 16, ptr @difference, i32 2, i64 %state, i64 %next, i64 %x)
  %patched = call double (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.f64(i64 5, i32 5, ptr null, i32 1, i64 %x, double %real)
  %bits = bitcast double %patched to i64
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 6, i32 5, ptr elementtype(i64 (i64, i64)) @difference, i32 2, i32 0, i64 %x, i64 1, i32 0, i32 0)
  %wrapped = call i64 @llvm.experimental.gc.result.i64(token %token)
  call i32 (ptr, ...) @printf(ptr @format, i64 %cached, i64 %called, i64 %bits, i64 %wrapped)
  ret i32 0
}
