; Collects twice under frames that are chained by their frame pointers.
@last_frame = global ptr null

declare void @dv_gc_collect()
declare ptr @llvm.frameaddress.p0(i32)

define void @collect() noinline uwtable "frame-pointer"="all" {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %frame, ptr @last_frame
  call void @dv_gc_collect()
  ret void
}

define i32 @main() uwtable "frame-pointer"="all" {
entry:
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %room = alloca i8, i32 %round
  store ptr %room, ptr @last_frame
  call void @collect()
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done

done:
  ret i32 0
}
