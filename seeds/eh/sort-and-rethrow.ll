; A handler keeps exceptions of one type and throws the others on to an outer handler.
@format = private constant [7 x i8] c"%d %d\0A\00"
@_ZTIi = external constant ptr
@_ZTIj = external constant ptr

define void @raise(i32 %code) noinline {
  %negative = icmp slt i32 %code, 0
  %type = select i1 %negative, ptr @_ZTIi, ptr @_ZTIj
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %code, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr %type, ptr null)
  unreachable
}

define i32 @sort(i32 %code) noinline personality ptr @__gxx_personality_v0 {
entry:
  invoke void @raise(i32 %code) to label %never unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } catch ptr @_ZTIi catch ptr null
  %exception = extractvalue { ptr, i32 } %pad, 0
  %selector = extractvalue { ptr, i32 } %pad, 1
  %signed = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %ours = icmp eq i32 %selector, %signed
  br i1 %ours, label %keep, label %pass
keep:
  %value = load i32, ptr %object
  call void @__cxa_end_catch()
  ret i32 %value
pass:
  invoke void @__cxa_rethrow() to label %never unwind label %leave
leave:
  %again = landingpad { ptr, i32 } cleanup
  call void @__cxa_end_catch()
  resume { ptr, i32 } %again
never:
  unreachable
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %kept = call i32 @sort(i32 -8)
  %r = invoke i32 @sort(i32 13) to label %done unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %pad, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %passed = load i32, ptr %object
  call i32 (ptr, ...) @printf(ptr @format, i32 %kept, i32 %passed)
  call void @__cxa_end_catch()
  ret i32 0
done:
  ret i32 %r
}

declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare void @__cxa_rethrow()
declare i32 @llvm.eh.typeid.for.p0(ptr)
