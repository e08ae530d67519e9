; Each name starts with the violation that its target shows.
declare void @llvm.experimental.guard(i1, ...)
declare void @llvm.experimental.deoptimize.isVoid(...)
declare i1 @llvm.experimental.widenable.condition()
declare void @llvm.experimental.stackmap(i64, i32, ...)
declare i64 @llvm.experimental.patchpoint.i64(i64, i32, ptr, i32, ...)
declare void @effect()

define internal void @checks(i1 %c, i8 %x) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"(i8 %x) ]
  ret void
}

define void @src_calls_widened_with_the_later_state(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret void
}

define void @tgt_calls_widened_with_the_later_state(i1 %a, i1 %b, ptr %p) {
  %f = freeze i1 %b
  %both = and i1 %a, %f
  call void (i1, ...) @llvm.experimental.guard(i1 %both) [ "deopt"(i32 2) ]
  store i8 1, ptr %p
  ret void
}

define void @src_undefined_widened_with_poison(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret void
}

define void @tgt_undefined_widened_with_poison(i1 %a, i1 %b, ptr %p) {
  %both = and i1 %a, %b
  call void (i1, ...) @llvm.experimental.guard(i1 %both) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  ret void
}

define void @src_calls_guard_dropped(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret void
}

define void @tgt_calls_guard_dropped(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  ret void
}

define void @src_memory_store_hoisted(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  store i8 1, ptr %p
  ret void
}

define void @tgt_memory_store_hoisted(i1 %a, i8 %x, ptr %p) {
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  ret void
}

define void @src_memory_store_sunk(i1 %a, i8 %x, ptr %p) {
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  ret void
}

define void @tgt_memory_store_sunk(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  store i8 1, ptr %p
  ret void
}

define void @src_calls_predicated_one_short(i8 noundef %n, i8 noundef %length, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %in = icmp ult i8 %i, %length
  call void (i1, ...) @llvm.experimental.guard(i1 %in) [ "deopt"(i8 %i) ]
  store i8 %i, ptr %p
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @tgt_calls_predicated_one_short(i8 noundef %n, i8 noundef %length, ptr %p) {
entry:
  %some = icmp ne i8 %length, 0
  %last = sub i8 %n, 1
  %fits = icmp ule i8 %last, %length
  %all = and i1 %some, %fits
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %in = icmp ult i8 %i, %length
  call void (i1, ...) @llvm.experimental.guard(i1 %all) [ "deopt"(i8 %i) ]
  store i8 %i, ptr %p
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @src_calls_widened_without_leave(i1 %a, i1 %b, ptr %p) {
  br i1 %a, label %ok, label %out
ok:
  store i8 1, ptr %p
  ret void
out:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void
}

define void @tgt_calls_widened_without_leave(i1 %a, i1 %b, ptr %p) {
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %wc
  br i1 %go, label %ok, label %out
ok:
  store i8 1, ptr %p
  ret void
out:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"() ]
  ret void
}

define void @src_calls_condition_taken_for_false(i1 %a, i8 %x, ptr %p) {
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %wc
  br i1 %go, label %ok, label %out
ok:
  ret void
out:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i1 %a) ]
  ret void
}

define void @tgt_calls_condition_taken_for_false(i1 %a, i8 %x, ptr %p) {
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %wc
  br i1 %go, label %ok, label %out
ok:
  ret void
out:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i1 false) ]
  ret void
}

define void @src_calls_argument_changed(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a, i8 7) [ "deopt"() ]
  ret void
}

define void @tgt_calls_argument_changed(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a, i8 8) [ "deopt"() ]
  ret void
}

define void @src_calls_caller_state_lost(i1 %a, i8 %x, ptr %p) {
  call void @checks(i1 %a, i8 %x) [ "deopt"(i32 9) ]
  ret void
}

define void @tgt_calls_caller_state_lost(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i8 %x) ]
  ret void
}

define void @src_calls_state_of_a_call(i1 %a, i8 %x, ptr %p) {
  call void @effect() [ "deopt"(i8 %x) ]
  ret void
}

define void @tgt_calls_state_of_a_call(i1 %a, i8 %x, ptr %p) {
  call void @effect() [ "deopt"(i8 0) ]
  ret void
}

define void @src_memory_slot_in_state(i1 %a, i8 %x, ptr %p) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(ptr %slot) ]
  ret void
}

define void @tgt_memory_slot_in_state(i1 %a, i8 %x, ptr %p) {
  %slot = alloca i8
  store i8 0, ptr %slot
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(ptr %slot) ]
  ret void
}

define void @src_calls_record_dropped(i1 %a, i8 %x, ptr %p) {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 4, i8 %x)
  ret void
}

define void @tgt_calls_record_dropped(i1 %a, i8 %x, ptr %p) {
  ret void
}

define void @src_memory_store_across_a_record(i1 %a, i8 %x, ptr %p) {
  store i8 1, ptr %p
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 4, i8 %x)
  ret void
}

define void @tgt_memory_store_across_a_record(i1 %a, i8 %x, ptr %p) {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 4, i8 %x)
  store i8 1, ptr %p
  ret void
}

define void @src_memory_patched_result(i1 %a, i8 %x, ptr %p) {
  %r = call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 8, ptr null, i32 1, i8 %x)
  store i64 %r, ptr %p
  ret void
}

define void @tgt_memory_patched_result(i1 %a, i8 %x, ptr %p) {
  %r = call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 8, ptr null, i32 1, i8 %x)
  store i64 0, ptr %p
  ret void
}
