declare ptr addrspace(10) @dv_gc_alloc(i64)
declare void @dv_gc_collect()

define i32 @main() gc "vendor" {
  %object = call ptr addrspace(10) @dv_gc_alloc(i64 4)
  store i32 7, ptr addrspace(10) %object
  call void @dv_gc_collect()
  %value = load i32, ptr addrspace(10) %object
  ret i32 %value
}
