; Explicit statepoints in two frames: a result, a field's address and deopt state.
@format = private constant [9 x i8] c"%ld %ld\0A\00"

define i64 @bump(ptr addrspace(1) %counter, i64 %by) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(void ()) @dv_gc_collect, i32 0, i32 0, i32 0, i32 0) [ "deopt"(i64 %by), "gc-live"(ptr addrspace(1) %counter) ]
  %counter.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  %old = load i64, ptr addrspace(1) %counter.moved
  %new = add i64 %old, %by
  store i64 %new, ptr addrspace(1) %counter.moved
  ret i64 %old
}

define i32 @main() gc "statepoint-example" {
  %counter = call ptr addrspace(1) @dv_gc_alloc(i64 32)
  %spare = getelementptr inbounds i8, ptr addrspace(1) %counter, i64 24
  store i64 500, ptr addrspace(1) %counter
  store i64 -6, ptr addrspace(1) %spare
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 2, i32 0, ptr elementtype(i64 (ptr addrspace(1), i64)) @bump, i32 2, i32 0, ptr addrspace(1) %counter, i64 14, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %counter, ptr addrspace(1) %spare) ]
  %old = call i64 @llvm.experimental.gc.result.i64(token %token)
  %counter.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  %spare.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 1)
  %new = load i64, ptr addrspace(1) %counter.moved
  %factor = load i64, ptr addrspace(1) %spare.moved
  %product = mul i64 %new, %factor
  call i32 (ptr, ...) @printf(ptr @format, i64 %old, i64 %product)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i64 @llvm.experimental.gc.result.i64(token)
