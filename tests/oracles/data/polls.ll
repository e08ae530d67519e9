@limit = global i64 5
@polls = global i32 0

declare ptr addrspace(1) @dv_gc_alloc(i64)
declare void @dv_gc_collect()

define void @gc.safepoint_poll() {
  %count = load i32, ptr @polls
  %counted = add i32 %count, 1
  store i32 %counted, ptr @polls
  call void @dv_gc_collect()
  ret void
}

define i32 @main() gc "statepoint-example" {
entry:
  %object = call ptr addrspace(1) @dv_gc_alloc(i64 8)
  %limit = load i64, ptr @limit
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr addrspace(1) %object
  %new = add i32 %old, 3
  store i32 %new, ptr addrspace(1) %object
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %limit
  br i1 %more, label %loop, label %done

done:
  %status = load i32, ptr addrspace(1) %object
  ret i32 %status
}
