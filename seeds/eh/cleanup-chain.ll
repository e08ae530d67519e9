; An exception leaves two frames, one through a cleanup that two invokes share.
@format = private constant [7 x i8] c"%d %d\0A\00"
@limit = global i32 20
@_ZTIi = external constant ptr

define internal i32 @grow(i32 %size) noinline {
entry:
  %limit = load volatile i32, ptr @limit
  %grown = mul i32 %size, 3
  %over = icmp sgt i32 %grown, %limit
  br i1 %over, label %fail, label %fits
fail:
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %grown, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
fits:
  ret i32 %grown
}

define i32 @twice(i32 %size) personality ptr @__gxx_personality_v0 {
entry:
  %once = invoke i32 @grow(i32 %size) to label %again unwind label %release
again:
  %r = invoke i32 @grow(i32 %once) to label %done unwind label %release
done:
  ret i32 %r
release:
  %held = phi i32 [ %size, %entry ], [ %once, %again ]
  %pad = landingpad { ptr, i32 } cleanup
  call i32 (ptr, ...) @printf(ptr @format, i32 %held, i32 %size)
  resume { ptr, i32 } %pad
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %small = call i32 @twice(i32 1)
  %large = invoke i32 @twice(i32 5) to label %done unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %pad, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %wanted = load i32, ptr %object
  call void @__cxa_end_catch()
  br label %done
done:
  %r = phi i32 [ %large, %entry ], [ %wanted, %caught ]
  call i32 (ptr, ...) @printf(ptr @format, i32 %small, i32 %r)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
