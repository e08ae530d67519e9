; An invoked statepoint that throws, with three live references of which the pad reads the last.
@format = private constant [5 x i8] c"%ld\0A\00"
@_ZTIi = external constant ptr

define i32 @work(i32 %code, i64 %spare) noinline {
  call void @dv_gc_collect()
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %code, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define void @rest() noinline {
  ret void
}

define i32 @main() gc "statepoint-example" personality ptr @__gxx_personality_v0 {
entry:
  %calm = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @rest, i32 0, i32 0, i32 0, i32 0) to label %start unwind label %unexpected
unexpected:
  %ignored = landingpad token cleanup catch ptr @_ZTIi
  ret i32 2
start:
  %first = call ptr addrspace(1) @dv_gc_alloc(i64 8)
  %second = call ptr addrspace(1) @dv_gc_alloc(i64 16)
  %third = call ptr addrspace(1) @dv_gc_alloc(i64 24)
  store i64 31, ptr addrspace(1) %third
  %token = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i32, i64)) @work, i32 2, i32 0, i32 8, i64 9, i32 0, i32 0) [ "deopt"(i32 55, i32 66), "gc-live"(ptr addrspace(1) %first, ptr addrspace(1) %second, ptr addrspace(1) %third) ] to label %returned unwind label %caught
returned:
  %result = call i32 @llvm.experimental.gc.result.i32(token %token)
  ret i32 %result
caught:
  %pad = landingpad token catch ptr null
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %pad, i32 2, i32 2)
  %value = load i64, ptr addrspace(1) %moved
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
