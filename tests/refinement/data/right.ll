; Pairs in which the target refines the source, and which must be compared to the end.

@cell = global i32 0
@kind = external constant ptr

declare void @effect()
declare void @take(i32)
declare void @lend(ptr)
declare i32 @give()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @__gxx_personality_v0(...)

define i32 @src_dropped_flag(i32 %a, i32 %b) {
  %r = sub nsw i32 %a, %b
  ret i32 %r
}

define i32 @tgt_dropped_flag(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

define i1 @src_uses_a_flag(i8 %a) {
  %s = add nuw i8 %a, 9
  %r = icmp ugt i8 %s, 8
  ret i1 %r
}

define i1 @tgt_uses_a_flag(i8 %a) {
  ret i1 true
}

define i8 @src_picks_a_frozen_value(i8 %a) {
  %f = freeze i8 %a
  %r = xor i8 %f, %f
  ret i8 %r
}

define i8 @tgt_picks_a_frozen_value(i8 %a) {
  ret i8 0
}

define i8 @src_picks_for_undef(i1 %c) {
  %r = select i1 %c, i8 7, i8 undef
  ret i8 %r
}

define i8 @tgt_picks_for_undef(i1 %c) {
  ret i8 7
}

define i32 @src_picks_for_unwritten_memory() {
  %s = alloca i32
  %r = load i32, ptr %s
  ret i32 %r
}

define i32 @tgt_picks_for_unwritten_memory() {
  ret i32 12
}

define float @src_picks_a_nan(float %a) {
  %r = fmul float %a, 1.0
  ret float %r
}

define float @tgt_picks_a_nan(float %a) {
  ret float %a
}

define i32 @src_drops_undefined_behaviour(i32 %a, i32 %b) {
  %d = sdiv i32 %a, %b
  ret i32 %a
}

define i32 @tgt_drops_undefined_behaviour(i32 %a, i32 %b) {
  ret i32 %a
}

define i8 @src_safe_speculation(ptr dereferenceable(1) %p, i1 noundef %c) {
  br i1 %c, label %y, label %n
y:
  %v = load i8, ptr %p
  ret i8 %v
n:
  ret i8 0
}

define i8 @tgt_safe_speculation(ptr dereferenceable(1) %p, i1 noundef %c) {
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}

define i32 @src_uses_noalias(ptr noalias %p, ptr %q) {
  store i32 5, ptr %p
  store i32 6, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @tgt_uses_noalias(ptr noalias %p, ptr %q) {
  store i32 6, ptr %q
  store i32 5, ptr %p
  ret i32 5
}

define void @src_dead_store(ptr %p) {
  store i16 1, ptr %p
  store i32 2, ptr %p, align 2
  ret void
}

define void @tgt_dead_store(ptr %p) {
  store i32 2, ptr %p, align 2
  ret void
}

define i32 @src_private_slot(i32 %a) {
  %s = alloca i32
  store i32 %a, ptr %s
  call void @effect()
  %r = load i32, ptr %s
  ret i32 %r
}

define i32 @tgt_private_slot(i32 %a) {
  call void @effect()
  ret i32 %a
}

define i32 @src_merged_pure_calls(i32 %a) {
  %x = call i32 @pure(i32 %a)
  %y = call i32 @pure(i32 %a)
  %r = add i32 %x, %y
  ret i32 %r
}

define i32 @tgt_merged_pure_calls(i32 %a) {
  %x = call i32 @pure(i32 %a)
  %r = shl i32 %x, 1
  ret i32 %r
}

define i8 @src_inferred_attributes(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_inferred_attributes(ptr noundef nonnull readonly dereferenceable(1) %p) nounwind willreturn memory(argmem: read) {
  %v = load i8, ptr %p
  ret i8 %v
}

define void @src_empty_cleanup() personality ptr @__gxx_personality_v0 {
  invoke void @effect() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}

define void @tgt_empty_cleanup() personality ptr @__gxx_personality_v0 {
  call void @effect()
  ret void
}

define i8 @src_closed_form(i8 noundef %n) {
e:
  br label %l
l:
  %i = phi i8 [0, %e], [%j, %l]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %l, label %x
x:
  ret i8 %i
}

define i8 @tgt_closed_form(i8 noundef %n) {
  %r = call i8 @llvm.usub.sat.i8(i8 %n, i8 1)
  ret i8 %r
}

define i32 @src_speculatable_call(i32 noundef %a) {
  %c = icmp eq i32 %a, 4
  %v = call i32 @harmless(i32 %a)
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

define i32 @tgt_speculatable_call(i32 noundef %a) {
  %c = icmp eq i32 %a, 4
  %v = call i32 @harmless(i32 4)
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

declare i32 @harmless(i32) speculatable

define i1 @src_two_ranges(i8 %a) {
  %m = call range(i8 4, 20) i8 @llvm.umax.i8(i8 %a, i8 1), !range !{i8 0, i8 9}
  %low = icmp ult i8 %m, 4
  %high = icmp ugt i8 %m, 8
  %r = or i1 %low, %high
  ret i1 %r
}

define i1 @tgt_two_ranges(i8 %a) {
  ret i1 false
}

declare void @inspects(ptr) memory(argmem: read)

define void @src_poison_address_is_read(i1 %c, ptr %p) {
  %address = select i1 %c, ptr null, ptr %p
  call void @inspects(ptr %address)
  ret void
}

define void @tgt_poison_address_is_read(i1 %c, ptr %p) {
  %frozen = freeze i1 %c
  %address = select i1 %frozen, ptr null, ptr %p
  call void @inspects(ptr %address)
  ret void
}

; A local that is not volatile may lose what was stored after the setjmp.
define i32 @src_local_after_jump(i32 %x) {
entry:
  %env = alloca [25 x i64], align 16
  %local = alloca i32
  store i32 1, ptr %local
  %r = call i32 @_setjmp(ptr %env)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %work, label %again
work:
  store i32 %x, ptr %local
  call void @may_jump(ptr %env)
  ret i32 0
again:
  %seen = load i32, ptr %local
  ret i32 %seen
}

define i32 @tgt_local_after_jump(i32 %x) {
entry:
  %env = alloca [25 x i64], align 16
  %local = alloca i32
  store i32 1, ptr %local
  %r = call i32 @_setjmp(ptr %env)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %work, label %again
work:
  store i32 %x, ptr %local
  call void @may_jump(ptr %env)
  ret i32 0
again:
  %seen = load i32, ptr %local
  ret i32 1
}

declare i32 @_setjmp(ptr) returns_twice
declare void @may_jump(ptr)
