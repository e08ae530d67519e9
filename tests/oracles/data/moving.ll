; Two objects move while a number and an interior pointer are deopt values.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@seed = dso_local global i16 -300

declare i32 @printf(ptr, ...)
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

define i32 @main() gc "statepoint-example" {
  %first = call ptr addrspace(1) @dv_gc_alloc(i64 8)
  %second = call ptr addrspace(1) @dv_gc_alloc(i64 24)
  %field = getelementptr i8, ptr addrspace(1) %second, i64 16
  store i64 77, ptr addrspace(1) %first
  store i64 88, ptr addrspace(1) %field
  %read = load volatile i16, ptr @seed
  %state = add i16 %read, 1
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @dv_gc_collect, i32 0, i32 0, i32 0, i32 0) ["deopt"(i16 %state, ptr addrspace(1) %field, i32 poison), "gc-live"(ptr addrspace(1) %first, ptr addrspace(1) %second, ptr addrspace(1) %field)]
  %first.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  %field.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 1, i32 2)
  %a = load i64, ptr addrspace(1) %first.moved
  %b = load i64, ptr addrspace(1) %field.moved
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b)
  ret i32 0
}
