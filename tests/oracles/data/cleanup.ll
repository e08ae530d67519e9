@_ZTIi = external constant ptr

declare i32 @putchar(i32)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

define i32 @raise() {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  store i32 1, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define void @tidy() personality ptr @__gxx_personality_v0 {
  %guarded = invoke i32 @raise() to label %done unwind label %pad
done:
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup
  call i32 @putchar(i32 99)
  resume { ptr, i32 } %caught
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @tidy() to label %done unwind label %pad
done:
  ret i32 1
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  ret i32 0
}
