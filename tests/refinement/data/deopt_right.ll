; Each target refines its source.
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

define void @src_widened(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret void
}

define void @tgt_widened(i1 %a, i1 %b, ptr %p) {
  %f = freeze i1 %b
  %both = and i1 %a, %f
  call void (i1, ...) @llvm.experimental.guard(i1 %both) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  ret void
}

define void @src_always_fails(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret void
}

define void @tgt_always_fails(i1 %a, i1 %b, ptr %p) {
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 1) ]
  ret void
}

define void @src_made_explicit(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a, i8 7) [ "deopt"(i8 %x) ]
  store i8 1, ptr %p
  ret void
}

define void @tgt_made_explicit(i1 %a, i8 %x, ptr %p) {
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %wc
  br i1 %go, label %ok, label %out
ok:
  store i8 1, ptr %p
  ret void
out:
  call void (...) @llvm.experimental.deoptimize.isVoid(i8 7) [ "deopt"(i8 %x) ]
  ret void
}

define void @src_lowered(i1 %a, i8 %x, ptr %p) {
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %wc
  br i1 %go, label %ok, label %out
ok:
  store i8 1, ptr %p
  ret void
out:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i8 %x) ]
  ret void
}

define void @tgt_lowered(i1 %a, i8 %x, ptr %p) {
  br i1 %a, label %ok, label %out
ok:
  store i8 1, ptr %p
  ret void
out:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i8 %x) ]
  ret void
}

define void @src_predicated(i8 noundef %n, i8 noundef %length, ptr %p) {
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

define void @tgt_predicated(i8 noundef %n, i8 noundef %length, ptr %p) {
entry:
  %some = icmp ne i8 %length, 0
  %fits = icmp ule i8 %n, %length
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

define void @src_inlined(i1 %a, i8 %x, ptr %p) {
  call void @checks(i1 %a, i8 %x) [ "deopt"(i32 9) ]
  ret void
}

define void @tgt_inlined(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 9, i8 %x) ]
  ret void
}

define void @src_true_guard_dropped(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 true) [ "deopt"(i8 %x) ]
  ret void
}

define void @tgt_true_guard_dropped(i1 %a, i8 %x, ptr %p) {
  ret void
}

define void @src_repeated_guard_dropped(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 2) ]
  ret void
}

define void @tgt_repeated_guard_dropped(i1 %a, i1 %b, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  store i8 1, ptr %p
  ret void
}

define void @src_known_state(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  call void @effect() [ "deopt"(i1 %a) ]
  ret void
}

define void @tgt_known_state(i1 %a, i8 %x, ptr %p) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"() ]
  call void @effect() [ "deopt"(i1 true) ]
  ret void
}

define void @src_slow_path_chosen(i1 %a, i8 %x, ptr %p) {
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %a, %wc
  br i1 %go, label %ok, label %out
ok:
  store i8 1, ptr %p
  ret void
out:
  call void @effect()
  ret void
}

define void @tgt_slow_path_chosen(i1 %a, i8 %x, ptr %p) {
  call void @effect()
  ret void
}

define void @src_same_record(i1 %a, i8 %x, ptr %p) {
  %y = add i8 %x, %x
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 4, i8 %y)
  ret void
}

define void @tgt_same_record(i1 %a, i8 %x, ptr %p) {
  %y = shl i8 %x, 1
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 4, i8 %y)
  ret void
}

define void @src_same_patch_point(i1 %a, i8 %x, ptr %p) {
  %r = call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 8, ptr null, i32 1, i8 %x)
  store i64 %r, ptr %p
  ret void
}

define void @tgt_same_patch_point(i1 %a, i8 %x, ptr %p) {
  %r = call anyregcc i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 2, i32 8, ptr null, i32 1, i8 %x)
  store i64 %r, ptr %p
  ret void
}
