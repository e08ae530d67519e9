; Pairs in which the target does not refine the source. The word after `src_` names the violation.

@cell = global i32 0
@kind = external constant ptr

declare void @effect()
declare void @take(i32)
declare void @lend(ptr)
declare i32 @give()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @__gxx_personality_v0(...)

define i32 @src_poison_flag(i32 %a, i32 %b) {
  %r = mul i32 %a, %b
  ret i32 %r
}

define i32 @tgt_poison_flag(i32 %a, i32 %b) {
  %r = mul nuw i32 %a, %b
  ret i32 %r
}

define i1 @src_poison_select_as_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

define i1 @tgt_poison_select_as_and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

define i16 @src_poison_dropped_freeze(i16 %a) {
  %r = freeze i16 %a
  ret i16 %r
}

define i16 @tgt_poison_dropped_freeze(i16 %a) {
  ret i16 %a
}

define <4 x i8> @src_poison_one_lane(<4 x i8> %a) {
  %r = add <4 x i8> %a, <i8 0, i8 0, i8 3, i8 0>
  ret <4 x i8> %r
}

define <4 x i8> @tgt_poison_one_lane(<4 x i8> %a) {
  %r = add nsw <4 x i8> %a, <i8 0, i8 0, i8 3, i8 0>
  ret <4 x i8> %r
}

define double @src_poison_special_float(double %a) {
  %r = fneg double %a
  ret double %r
}

define double @tgt_poison_special_float(double %a) {
  %r = fneg ninf double %a
  ret double %r
}

define i32 @src_poison_range_metadata(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt_poison_range_metadata(ptr %p) {
  %r = load i32, ptr %p, !range !{i32 -77, i32 -78}
  ret i32 %r
}

define ptr @src_poison_inbounds(ptr %p, i64 %i) {
  %r = getelementptr i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @tgt_poison_inbounds(ptr %p, i64 %i) {
  %r = getelementptr inbounds i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @src_poison_nonnull(ptr %p) {
  ret ptr %p
}

define nonnull ptr @tgt_poison_nonnull(ptr %p) {
  ret ptr %p
}

define void @src_poison_argument_of_a_stub(i32 %a) {
  %r = shl i32 %a, 3
  call void @take(i32 %r)
  ret void
}

define void @tgt_poison_argument_of_a_stub(i32 %a) {
  %r = shl nsw i32 %a, 3
  call void @take(i32 %r)
  ret void
}

define i32 @src_poison_result_of_a_stub() {
  %r = call i32 @give()
  ret i32 %r
}

define i32 @tgt_poison_result_of_a_stub() {
  %r = call range(i32 0, -1) i32 @give()
  ret i32 %r
}

define i32 @src_poison_variadic(i32 %n, ...) {
  %l = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  %v = va_arg ptr %l, i32
  call void @llvm.va_end.p0(ptr %l)
  %r = add i32 %v, 1
  ret i32 %r
}

define i32 @tgt_poison_variadic(i32 %n, ...) {
  %l = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  %v = va_arg ptr %l, i32
  call void @llvm.va_end.p0(ptr %l)
  %r = add nsw i32 %v, 1
  ret i32 %r
}

define i8 @src_undefined_noundef(i8 %a) {
  ret i8 %a
}

define noundef i8 @tgt_undefined_noundef(i8 %a) {
  ret i8 %a
}

define i8 @src_undefined_branch(i1 %c) {
  %r = select i1 %c, i8 3, i8 4
  ret i8 %r
}

define i8 @tgt_undefined_branch(i1 %c) {
  br i1 %c, label %y, label %n
y:
  ret i8 3
n:
  ret i8 4
}

define i32 @src_undefined_division_before_a_call(i32 noundef %a, i32 noundef %b) {
  call void @effect()
  %r = urem i32 %a, %b
  ret i32 %r
}

define i32 @tgt_undefined_division_before_a_call(i32 noundef %a, i32 noundef %b) {
  %r = urem i32 %a, %b
  call void @effect()
  ret i32 %r
}

define i8 @src_undefined_speculated_load(ptr noundef %p, i1 noundef %c) {
  br i1 %c, label %y, label %n
y:
  %v = load i8, ptr %p
  ret i8 %v
n:
  ret i8 0
}

define i8 @tgt_undefined_speculated_load(ptr noundef %p, i1 noundef %c) {
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}

define i8 @src_undefined_one_byte_more(ptr dereferenceable(3) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_undefined_one_byte_more(ptr dereferenceable(3) %p) {
  %q = getelementptr i8, ptr %p, i64 3
  %w = load i8, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i64 @src_undefined_alignment(ptr %p) {
  %v = load i64, ptr %p, align 4
  ret i64 %v
}

define i64 @tgt_undefined_alignment(ptr %p) {
  %v = load i64, ptr %p, align 8
  ret i64 %v
}

define void @src_undefined_nounwind() {
  call void @effect()
  ret void
}

define void @tgt_undefined_nounwind() nounwind {
  call void @effect()
  ret void
}

define void @src_undefined_willreturn() {
  call void @effect()
  ret void
}

define void @tgt_undefined_willreturn() willreturn {
  call void @effect()
  ret void
}

define void @src_undefined_readonly(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt_undefined_readonly(ptr readonly %p) {
  store i8 1, ptr %p
  ret void
}

define void @src_undefined_noalias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define void @tgt_undefined_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define i8 @src_undefined_stale_reference(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @effect, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  %q = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %v = load i8, ptr addrspace(1) %q
  ret i8 %v
}

define i8 @tgt_undefined_stale_reference(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @effect, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}

define i1 @src_result_one_value(i64 %a) {
  %r = icmp ult i64 %a, 918273645546
  ret i1 %r
}

define i1 @tgt_result_one_value(i64 %a) {
  %r = icmp ule i64 %a, 918273645546
  ret i1 %r
}

define i1 @src_result_related_arguments(i64 %a, i64 %b) {
  %s = add i64 %a, 40503
  %r = icmp sgt i64 %s, %b
  ret i1 %r
}

define i1 @tgt_result_related_arguments(i64 %a, i64 %b) {
  %s = add i64 %a, 40503
  %r = icmp sge i64 %s, %b
  ret i1 %r
}

define float @src_result_signed_zero(float %a) {
  %r = fsub float 0.0, %a
  ret float %r
}

define float @tgt_result_signed_zero(float %a) {
  %r = fneg float %a
  ret float %r
}

define i32 @src_result_aliasing(ptr %p, ptr %q) {
  store i32 5, ptr %p
  store i32 6, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt_result_aliasing(ptr %p, ptr %q) {
  store i32 5, ptr %p
  store i32 6, ptr %q
  ret i32 5
}

define i32 @src_result_stub_writes() {
  store i32 9, ptr @cell
  call void @effect()
  %r = load i32, ptr @cell
  ret i32 %r
}

define i32 @tgt_result_stub_writes() {
  store i32 9, ptr @cell
  call void @effect()
  ret i32 9
}

define i32 @src_result_kept_pointer() {
  %s = alloca i32
  call void @lend(ptr %s)
  store i32 9, ptr %s
  call void @effect()
  %r = load i32, ptr %s
  ret i32 %r
}

define i32 @tgt_result_kept_pointer() {
  %s = alloca i32
  call void @lend(ptr %s)
  store i32 9, ptr %s
  call void @effect()
  ret i32 9
}

define i32 @src_result_late_iteration(i32 noundef %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %x
x:
  ret i32 %i
}

define i32 @tgt_result_late_iteration(i32 noundef %n) {
  %m = call i32 @llvm.usub.sat.i32(i32 %n, i32 1)
  %r = and i32 %m, 127
  ret i32 %r
}

define i32 @src_result_landing_pad() personality ptr @__gxx_personality_v0 {
  invoke void @effect() to label %ok unwind label %pad
ok:
  ret i32 1
pad:
  %e = landingpad {ptr, i32} catch ptr null
  ret i32 2
}

define i32 @tgt_result_landing_pad() personality ptr @__gxx_personality_v0 {
  invoke void @effect() to label %ok unwind label %pad
ok:
  ret i32 1
pad:
  %e = landingpad {ptr, i32} catch ptr null
  ret i32 1
}

define void @src_memory_lost_store(ptr %p) {
  store i16 700, ptr %p
  ret void
}

define void @tgt_memory_lost_store(ptr %p) {
  ret void
}

define void @src_memory_new_store() {
  ret void
}

define void @tgt_memory_new_store() {
  store i32 0, ptr @cell
  ret void
}

define void @src_memory_store_after_a_call() {
  store i32 4, ptr @cell
  call void @effect()
  store i32 5, ptr @cell
  ret void
}

define void @tgt_memory_store_after_a_call() {
  call void @effect()
  store i32 5, ptr @cell
  ret void
}

define void @src_calls_dropped() {
  call void @effect()
  call void @effect()
  ret void
}

define void @tgt_calls_dropped() {
  call void @effect()
  ret void
}

define void @src_calls_swapped() {
  call void @take(i32 1)
  call void @take(i32 2)
  ret void
}

define void @tgt_calls_swapped() {
  call void @take(i32 2)
  call void @take(i32 1)
  ret void
}

define void @src_ending_never() {
  ret void
}

define void @tgt_ending_never() {
  br label %l
l:
  br label %l
}

define void @src_undefined_poison_lane_number(ptr %p, i1 %i) {
  %v = load <2 x i16>, ptr %p
  %w = insertelement <2 x i16> %v, i16 1, i1 %i
  store <2 x i16> %w, ptr %p
  ret void
}

define void @tgt_undefined_poison_lane_number(ptr %p, i1 %i) {
  %n = zext i1 %i to i64
  %lane = getelementptr i16, ptr %p, i64 %n
  store i16 1, ptr %lane
  ret void
}

declare void @changes_a_field()

define i1 @src_result_of_a_partial_write(ptr %p) {
  %first = load i32, ptr %p
  call void @changes_a_field()
  %q = getelementptr i32, ptr %p, i64 1
  %second = load i32, ptr %q
  %both = or i32 %first, %second
  %r = icmp eq i32 %both, 0
  ret i1 %r
}

define i1 @tgt_result_of_a_partial_write(ptr %p) {
  %old = load i32, ptr %p
  call void @changes_a_field()
  %first = load i32, ptr %p
  %q = getelementptr i32, ptr %p, i64 1
  %second = load i32, ptr %q
  %both = or i32 %first, %second
  %all = or i32 %both, %old
  %r = icmp eq i32 %all, 0
  ret i1 %r
}

; Only a callee that jumps back shows the second return.
define i32 @src_result_after_jump(i32 %x) {
entry:
  %env = alloca [25 x i64], align 16
  %local = alloca i32
  store volatile i32 1, ptr %local
  %r = call i32 @_setjmp(ptr %env)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %work, label %again
work:
  store volatile i32 %x, ptr %local
  call void @may_jump(ptr %env)
  ret i32 0
again:
  %seen = load volatile i32, ptr %local
  ret i32 %seen
}

define i32 @tgt_result_after_jump(i32 %x) {
entry:
  %env = alloca [25 x i64], align 16
  %local = alloca i32
  store volatile i32 1, ptr %local
  %r = call i32 @_setjmp(ptr %env)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %work, label %again
work:
  store volatile i32 %x, ptr %local
  call void @may_jump(ptr %env)
  ret i32 0
again:
  %seen = load volatile i32, ptr %local
  ret i32 1
}

declare i32 @_setjmp(ptr) returns_twice
declare void @may_jump(ptr)
