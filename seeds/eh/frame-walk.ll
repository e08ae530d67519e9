; A walk over frame records that asks each one's routine what to do, as an unwinder does.
%frame = type { ptr, i64 }

@format = private constant [8 x i8] c"%d %ld\0A\00"
@frames = global [4 x %frame] [%frame { ptr @judge, i64 3 }, %frame { ptr null, i64 50 }, %frame { ptr @judge, i64 8 }, %frame { ptr @judge, i64 -2 }]
@_ZTIl = external constant ptr

define i32 @judge(i64 %data, i64 %wanted) {
entry:
  %corrupt = icmp slt i64 %data, 0
  br i1 %corrupt, label %fail, label %compare
fail:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  store i64 %data, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIl, ptr null)
  unreachable
compare:
  %found = icmp eq i64 %data, %wanted
  %action = select i1 %found, i32 1, i32 2
  ret i32 %action
}

define i32 @walk(i64 %wanted) noinline personality ptr @__gxx_personality_v0 {
entry:
  br label %visit
visit:
  %frame = phi ptr [ @frames, %entry ], [ %outer, %advance ]
  %seen = phi i64 [ 0, %entry ], [ %seen.next, %advance ]
  %routine = load ptr, ptr %frame
  %data.at = getelementptr inbounds %frame, ptr %frame, i64 0, i32 1
  %data = load i64, ptr %data.at
  %seen.next = add i64 %seen, %data
  %plain = icmp eq ptr %routine, null
  br i1 %plain, label %advance, label %ask
ask:
  %action = invoke i32 %routine(i64 %data, i64 %wanted) to label %act unwind label %broken
act:
  switch i32 %action, label %done [ i32 2, label %advance
                                    i32 3, label %advance ]
advance:
  %outer = getelementptr inbounds %frame, ptr %frame, i64 1
  br label %visit
broken:
  %pad = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %pad, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  br label %done
done:
  %outcome = phi i32 [ %action, %act ], [ 9, %broken ]
  call i32 (ptr, ...) @printf(ptr @format, i32 %outcome, i64 %seen.next)
  ret i32 %outcome
}

define i32 @main() {
  %found = call i32 @walk(i64 8)
  %lost = call i32 @walk(i64 77)
  %status = add i32 %found, %lost
  ret i32 %status
}

declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
