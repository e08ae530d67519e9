; An invoked statepoint whose two edges relocate different objects into one phi.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@_ZTIl = external constant ptr

define void @audit(i64 %n) noinline {
entry:
  call void @dv_gc_collect()
  %odd = trunc i64 %n to i1
  br i1 %odd, label %fail, label %pass
fail:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  store i64 %n, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIl, ptr null)
  unreachable
pass:
  ret void
}

define void @settle(i64 %n) gc "statepoint-example" personality ptr @__gxx_personality_v0 {
entry:
  %credit = call ptr addrspace(1) @dv_gc_alloc(i64 16)
  %debit = call ptr addrspace(1) @dv_gc_alloc(i64 16)
  store i64 70, ptr addrspace(1) %credit
  store i64 -90, ptr addrspace(1) %debit
  %token = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (i64)) @audit, i32 1, i32 0, i64 %n, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %credit, ptr addrspace(1) %debit) ] to label %passed unwind label %failed
passed:
  %credit.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  br label %report
failed:
  %pad = landingpad token catch ptr null
  %debit.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %pad, i32 1, i32 1)
  br label %report
report:
  %account = phi ptr addrspace(1) [ %credit.moved, %passed ], [ %debit.moved, %failed ]
  %amount = load i64, ptr addrspace(1) %account
  call i32 (ptr, ...) @printf(ptr @format, i64 %n, i64 %amount)
  ret void
}

define i32 @main() {
  call void @settle(i64 4)
  call void @settle(i64 7)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
