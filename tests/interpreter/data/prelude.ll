; What every case may use.
@integer = private constant [5 x i8] c"%ld\0A\00"
@real = private constant [4 x i8] c"%g\0A\00"
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr

define void @show(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @integer, i64 %value)
  ret void
}

define void @show8(i8 %value) {
  %wide = sext i8 %value to i64
  call void @show(i64 %wide)
  ret void
}

define void @show1(i1 %value) {
  %wide = zext i1 %value to i64
  call void @show(i64 %wide)
  ret void
}

define void @showf(double %value) {
  call i32 (ptr, ...) @printf(ptr @real, double %value)
  ret void
}

define void @show_at(ptr %address) {
  %value = load i8, ptr %address
  call void @show8(i8 %value)
  ret void
}

define void @throw_long() noinline {
  %object = call ptr @__cxa_allocate_exception(i64 8)
  store i64 42, ptr %object
  call void @__cxa_throw(ptr %object, ptr @_ZTIl, ptr null)
  unreachable
}

declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @exit(i32)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare void @__cxa_rethrow()
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
