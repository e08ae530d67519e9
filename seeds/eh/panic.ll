; A panic as Rust has it: the program raises its own exception, and drop flags guide the cleanup.
@format = private constant [9 x i8] c"%ld %ld\0A\00"

define i64 @checked_sum(i64 %count, ...) noinline {
entry:
  %list = alloca { i32, i32, ptr, ptr }
  call void @llvm.va_start.p0(ptr %list)
  %left = va_arg ptr %list, i64
  %right = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %sum = add i64 %left, %right
  %over = icmp ugt i64 %sum, %count
  br i1 %over, label %panic, label %fits
panic:
  %exception = call ptr @calloc(i64 5, i64 8)
  %payload = getelementptr i64, ptr %exception, i64 4
  store i64 %sum, ptr %payload
  call i32 @_Unwind_RaiseException(ptr %exception)
  unreachable
fits:
  ret i64 %sum
}

define i64 @transfer(i64 %amount) personality ptr @rust_eh_personality {
entry:
  %first = invoke i64 (i64, ...) @checked_sum(i64 50, i64 %amount, i64 4) to label %moved unwind label %drop
moved:
  %second = invoke i64 (i64, ...) @checked_sum(i64 50, i64 %first, i64 %first) to label %done unwind label %drop
done:
  ret i64 %second
drop:
  %is.owned = phi i64 [ 1, %entry ], [ 0, %moved ]
  %pad = landingpad { ptr, i32 } cleanup
  call i32 (ptr, ...) @printf(ptr @format, i64 %is.owned, i64 %amount)
  resume { ptr, i32 } %pad
}

define void @attempt(i64 %amount) noinline personality ptr @rust_eh_personality {
entry:
  %total = invoke i64 @transfer(i64 %amount) to label %done unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %pad, 0
  %payload = getelementptr i64, ptr %exception, i64 4
  %excess = load i64, ptr %payload
  call void @free(ptr %exception)
  br label %done
done:
  %result = phi i64 [ %total, %entry ], [ %excess, %caught ]
  call i32 (ptr, ...) @printf(ptr @format, i64 %result, i64 %amount)
  ret void
}

define i32 @main() {
  call void @attempt(i64 3)
  call void @attempt(i64 30)
  call void @attempt(i64 300)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i32 @_Unwind_RaiseException(ptr)
declare i32 @rust_eh_personality(...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
