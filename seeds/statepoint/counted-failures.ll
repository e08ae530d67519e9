; A managed loop counts, in a moving object, how often its callee throws.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@_ZTIl = external constant ptr

define void @probe(i64 %n) noinline {
entry:
  call void @dv_gc_collect()
  %large = icmp ugt i64 %n, 5
  br i1 %large, label %fail, label %pass
fail:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  store i64 %n, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIl, ptr null)
  unreachable
pass:
  ret void
}

define i32 @main() gc "statepoint-example" personality ptr @__gxx_personality_v0 {
entry:
  %tally = call ptr addrspace(1) @dv_gc_alloc(i64 16)
  %failures = getelementptr inbounds i64, ptr addrspace(1) %tally, i64 1
  br label %try
try:
  %n = phi i64 [ 2, %entry ], [ %n.next, %count ]
  invoke void @probe(i64 %n) to label %count unwind label %failed
failed:
  %pad = landingpad token catch ptr null
  br label %count
count:
  %column = phi ptr addrspace(1) [ %tally, %try ], [ %failures, %failed ]
  %old = load i64, ptr addrspace(1) %column
  %new = add i64 %old, %n
  store i64 %new, ptr addrspace(1) %column
  %n.next = add i64 %n, 3
  %more = icmp ult i64 %n.next, 10
  br i1 %more, label %try, label %done
done:
  %good = load i64, ptr addrspace(1) %tally
  %bad = load i64, ptr addrspace(1) %failures
  call i32 (ptr, ...) @printf(ptr @format, i64 %good, i64 %bad)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
