; A loop whose handler repairs the state and tries again; both edges feed the loop's phis.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@_ZTIl = external constant ptr

define i64 @withdraw(i64 %balance, i64 %amount) noinline {
entry:
  %left = sub i64 %balance, %amount
  %short = icmp slt i64 %left, 0
  br i1 %short, label %refuse, label %accept
refuse:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  store i64 %left, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIl, ptr null)
  unreachable
accept:
  ret i64 %left
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %amount = phi i64 [ 30, %entry ], [ %amount.next, %next ]
  %balance = phi i64 [ 100, %entry ], [ %balance.next, %next ]
  %left = invoke i64 @withdraw(i64 %balance, i64 %amount) to label %next unwind label %refused
refused:
  %pad = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %pad, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %missing = load i64, ptr %object
  call void @__cxa_end_catch()
  %topped = sub i64 %balance, %missing
  br label %next
next:
  %balance.next = phi i64 [ %left, %loop ], [ %topped, %refused ]
  call i32 (ptr, ...) @printf(ptr @format, i64 %amount, i64 %balance.next)
  %amount.next = add i64 %amount, 25
  %more = icmp ult i64 %amount.next, 110
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
