; Functions as JITs emit them. Each must get a driver, and agree.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:10:11"

declare noalias nonnull dereferenceable(8) ptr addrspace(10) @allocate()
declare void @yield()
declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)

define nonnull ptr addrspace(10) @box_first(ptr addrspace(10) nonnull %tuple) {
  %inside = addrspacecast ptr addrspace(10) %tuple to ptr addrspace(11)
  %first = load i64, ptr addrspace(11) %inside
  %box = call ptr addrspace(10) @allocate()
  store i64 %first, ptr addrspace(10) %box
  ret ptr addrspace(10) %box
}

define i32 @field_of_field(ptr addrspace(1) %outer) gc "coreclr" {
  %inner = load ptr addrspace(1), ptr addrspace(1) %outer
  call void @yield() "statepoint-id"="9" "statepoint-num-patch-bytes"="6" [ "gc-transition"(i32 1) ]
  %value = load i32, ptr addrspace(1) %inner
  ret i32 %value
}

define graalcc i64 @call_by_address(i64 %key) {
  %found = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 1, i32 15, ptr inttoptr (i64 65536 to ptr), i32 1, i64 %key)
  ret i64 %found
}

define void @copy_elements(ptr addrspace(1) noalias %to, ptr addrspace(1) %from) gc "statepoint-example" {
  %second = getelementptr i32, ptr addrspace(1) %from, i64 1
  %first = load i32, ptr addrspace(1) %second
  store i32 %first, ptr addrspace(1) %to
  call void @llvm.memmove.element.unordered.atomic.p1.p1.i32(ptr addrspace(1) align 1 %second, ptr addrspace(1) align 1 %to, i32 3, i32 1) [ "deopt"(i32 0) ]
  ret void
}

declare void @llvm.memmove.element.unordered.atomic.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i32)
