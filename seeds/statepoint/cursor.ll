; A cursor walks an object that moves on every trip. The rewriting pass adds the statepoints.
@format = private constant [9 x i8] c"%ld %ld\0A\00"

define i64 @square(i64 %n) noinline {
  call void @dv_gc_collect()
  %r = mul i64 %n, %n
  ret i64 %r
}

define i32 @main() gc "statepoint-example" {
entry:
  %row = call ptr addrspace(1) @dv_gc_alloc(i64 40)
  store i64 3, ptr addrspace(1) %row
  br label %fill
fill:
  %i = phi i32 [ 0, %entry ], [ %i.next, %fill ]
  %cursor = phi ptr addrspace(1) [ %row, %entry ], [ %cursor.next, %fill ]
  %previous = load i64, ptr addrspace(1) %cursor
  %squared = call i64 @square(i64 %previous)
  %cursor.next = getelementptr inbounds i64, ptr addrspace(1) %cursor, i64 1
  store i64 %squared, ptr addrspace(1) %cursor.next
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 3
  br i1 %more, label %fill, label %done
done:
  %first = load i64, ptr addrspace(1) %row
  %last = load i64, ptr addrspace(1) %cursor.next
  call i32 (ptr, ...) @printf(ptr @format, i64 %first, i64 %last)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()
