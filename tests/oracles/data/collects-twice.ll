; Only a far derived pointer outlives a call that collects twice, so its base has no pair of its own.
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

define void @twice() noinline {
  call void @dv_gc_collect()
  call void @dv_gc_collect()
  ret void
}

define i32 @main() gc "statepoint-example" {
  %base = call ptr addrspace(1) @dv_gc_alloc(i64 4)
  store i32 6, ptr addrspace(1) %base
  %far = getelementptr i8, ptr addrspace(1) %base, i64 9000
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @twice, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %base, ptr addrspace(1) %far)]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 1)
  %back = getelementptr i8, ptr addrspace(1) %moved, i64 -9000
  %value = load i32, ptr addrspace(1) %back
  ret i32 %value
}
