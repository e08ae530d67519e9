; Pairs that must not be accused: LangRef is unclear, or LLVM knowingly departs from it.

@cell = global i32 0
@kind = external constant ptr

declare void @effect()
declare void @take(i32)
declare void @lend(ptr)
declare i32 @give()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @__gxx_personality_v0(...)
declare i32 @memcmp(ptr, ptr, i64)
declare float @sqrtf(float)
declare void @__llvm_profile_note(i32)
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare noalias ptr @stateless() memory(none) nounwind willreturn
declare void @work_on_own(ptr) memory(argmem: read, inaccessiblemem: readwrite) nounwind willreturn
declare void @set_up(ptr dead_on_unwind nocapture initializes((0, 4)))

define internal void @copies(ptr byval(i64) %p) {
  ret void
}

define internal i32 @first({i32} %s) {
  %r = extractvalue {i32} %s, 0
  ret i32 %r
}

@loose = internal global [8 x i8] zeroinitializer
@firm = internal global i64 0
%wrapped = type {i32}

define i8 @src_undef_as_poison(i1 noundef %c, i8 %a) {
  %r = select i1 %c, i8 %a, i8 undef
  ret i8 %r
}

define i8 @tgt_undef_as_poison(i1 noundef %c, i8 %a) {
  ret i8 %a
}

define i8 @src_widened_load(ptr align 2 %p) {
  %v = load i8, ptr %p, align 2
  ret i8 %v
}

define i8 @tgt_widened_load(ptr align 2 %p) {
  %w = load i16, ptr %p, align 2
  %v = trunc i16 %w to i8
  ret i8 %v
}

define ptr @src_equal_pointers(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}

define ptr @tgt_equal_pointers(ptr %p, ptr %q) {
  ret ptr %q
}

define i16 @src_forwarded_lane(ptr %p, <2 x i16> %v) {
  store <2 x i16> %v, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}

define i16 @tgt_forwarded_lane(ptr %p, <2 x i16> %v) {
  store <2 x i16> %v, ptr %p
  %w = bitcast <2 x i16> %v to i32
  %r = trunc i32 %w to i16
  ret i16 %r
}

define i8 @src_joined_slot(i8 %a, i8 %b) {
  %s = alloca i16
  %h = getelementptr i8, ptr %s, i64 1
  store i8 %a, ptr %s
  store i8 %b, ptr %h
  %r = load i8, ptr %s
  ret i8 %r
}

define i8 @tgt_joined_slot(i8 %a, i8 %b) {
  %l = zext i8 %a to i16
  %z = zext i8 %b to i16
  %h = shl i16 %z, 8
  %w = or i16 %l, %h
  %r = trunc i16 %w to i8
  ret i8 %r
}

define i1 @src_library_reads_poison(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp eq i8 %a, %b
  ret i1 %r
}

define i1 @tgt_library_reads_poison(ptr %p, ptr %q) {
  %d = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %r = icmp eq i32 %d, 0
  ret i1 %r
}

define float @src_library_takes_poison(float %a) {
  %r = call float @sqrtf(float %a)
  ret float %r
}

define float @tgt_library_takes_poison(float %a) {
  %r = call float @sqrtf(float noundef %a)
  ret float %r
}

define void @src_byval_without_alignment(ptr %p) {
  call void @copies(ptr byval(i64) %p)
  ret void
}

define void @tgt_byval_without_alignment(ptr %p) {
  %v = load i64, ptr %p, align 4
  ret void
}

define void @src_global_without_alignment() {
  store i64 1, ptr @firm, align 4
  ret void
}

define void @tgt_global_without_alignment() {
  store i64 1, ptr @loose, align 4
  ret void
}

define i32 @src_call_of_a_like_type(i32 %a) {
  ret i32 %a
}

define i32 @tgt_call_of_a_like_type(i32 %a) {
  %s = insertvalue %wrapped poison, i32 %a, 0
  %r = call i32 @first(%wrapped %s)
  ret i32 %r
}

define void @src_reserved_name() {
  call void @__llvm_profile_note(i32 0)
  ret void
}

define void @tgt_reserved_name() {
  ret void
}

define void @src_indirect_allocator(ptr noundef %f) {
  %p = call ptr %f(i64 8) allockind("alloc") allocsize(0)
  ret void
}

define void @tgt_indirect_allocator(ptr noundef %f) {
  ret void
}

define void @src_pad_that_ignores_its_selector() personality ptr @__gxx_personality_v0 {
  invoke void @effect() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad {ptr, i32} catch ptr @kind
  call void @take(i32 1)
  ret void
}

define void @tgt_pad_that_ignores_its_selector() personality ptr @__gxx_personality_v0 {
  invoke void @effect() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup catch ptr @kind
  call void @take(i32 1)
  ret void
}

define float @src_reassociation(float %a, float %b, float %c) {
  %s = fadd fast float %a, %b
  %r = fadd fast float %s, %c
  ret float %r
}

define float @tgt_reassociation(float %a, float %b, float %c) {
  %s = fadd fast float %b, %c
  %r = fadd fast float %a, %s
  ret float %r
}

define i8 @src_constant_against_a_promise(ptr %p) memory(argmem: none) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_constant_against_a_promise(ptr %p) memory(argmem: none) {
  unreachable
}

define i16 @src_hidden_address(ptr nocapture %p) {
  %v = ptrtoint ptr %p to i16
  ret i16 %v
}

define i16 @tgt_hidden_address(ptr nocapture %p) {
  unreachable
}

define internal void @only_writes(ptr writeonly nocapture %p) {
  call void @lend(ptr %p)
  ret void
}

define internal ptr @own_slot() {
  %slot = alloca i32
  store i32 0, ptr %slot
  ret ptr %slot
}

define internal void @fills_a_copy(ptr noalias dead_on_unwind writable dereferenceable(4) align 4 %out) {
  %copy = alloca i32
  store i32 1, ptr %copy
  call void @effect()
  store i32 1, ptr %out
  ret void
}

define internal void @fills_in_place(ptr noalias dead_on_unwind writable dereferenceable(4) align 4 %out) {
  store i32 1, ptr %out
  call void @effect()
  ret void
}

define void @src_store_that_a_wrapper_may_not_read() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @only_writes(ptr %slot)
  ret void
}

define void @tgt_store_that_a_wrapper_may_not_read() {
  %slot = alloca i32
  call void @only_writes(ptr %slot)
  ret void
}

define void @src_store_that_an_alias_may_not_read(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  call void @work_on_own(ptr %q)
  store i32 2, ptr %p
  ret void
}

define void @tgt_store_that_an_alias_may_not_read(ptr noalias %p, ptr %q) {
  call void @work_on_own(ptr %q)
  store i32 2, ptr %p
  ret void
}

define void @src_store_sunk_past_noalias(ptr noalias %p) {
  store i32 1, ptr @cell
  call void @work_on_own(ptr %p)
  ret void
}

define void @tgt_store_sunk_past_noalias(ptr noalias %p) {
  call void @work_on_own(ptr %p)
  store i32 1, ptr @cell
  ret void
}

define void @src_store_hoisted_past_noalias(ptr noalias %p) {
  call void @work_on_own(ptr %p)
  store i32 1, ptr @cell
  ret void
}

define void @tgt_store_hoisted_past_noalias(ptr noalias %p) {
  store i32 1, ptr @cell
  call void @work_on_own(ptr %p)
  ret void
}

define void @src_slot_in_a_tail_call() {
  %slot = alloca i32
  store i32 1, ptr %slot
  tail call void @work_on_own(ptr %slot)
  ret void
}

define void @tgt_slot_in_a_tail_call() {
  %slot = alloca i32
  tail call void @work_on_own(ptr %slot)
  ret void
}

define i32 @src_slot_that_inlining_keeps() {
  %slot = call ptr @own_slot()
  %r = call i32 @peek(ptr %slot)
  ret i32 %r
}

define i32 @tgt_slot_that_inlining_keeps() {
  %slot = alloca i32
  store i32 0, ptr %slot
  %r = call i32 @peek(ptr %slot)
  ret i32 %r
}

define i1 @src_merged_noalias_results() {
  %a = call ptr @stateless()
  %b = call ptr @stateless()
  %same = icmp eq ptr %a, %b
  ret i1 %same
}

define i1 @tgt_merged_noalias_results() {
  ret i1 true
}

define void @src_writable_and_dead(ptr %p) {
  call void @fills_a_copy(ptr %p)
  ret void
}

define void @tgt_writable_and_dead(ptr %p) {
  call void @fills_in_place(ptr %p)
  ret void
}

define i32 @src_initialized_and_dead() personality ptr @__gxx_personality_v0 {
  %slot = alloca i32
  store i32 7, ptr %slot
  invoke void @set_up(ptr %slot) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad {ptr, i32} catch ptr null
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @tgt_initialized_and_dead() personality ptr @__gxx_personality_v0 {
  %slot = alloca i32
  invoke void @set_up(ptr %slot) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad {ptr, i32} catch ptr null
  %v = load i32, ptr %slot
  ret i32 %v
}

define i1 @src_weak_exchange(ptr %p) {
  %r = cmpxchg weak ptr %p, i32 0, i32 0 monotonic monotonic
  %done = extractvalue {i32, i1} %r, 1
  ret i1 %done
}

define i1 @tgt_weak_exchange(ptr %p) {
  ret i1 false
}

define internal void @ignores_result(ptr sret(i32) %p) {
  ret void
}

define void @src_unused_sret() {
  call void @ignores_result(ptr sret(i32) @cell)
  ret void
}

define void @tgt_unused_sret() {
  call void @ignores_result(ptr sret(i32) poison)
  ret void
}

define internal void @ignores_copy(ptr byval(i64) readnone %p) {
  ret void
}

define void @src_unread_copy(ptr align 8 %p) {
  call void @ignores_copy(ptr byval(i64) %p)
  ret void
}

define void @tgt_unread_copy(ptr align 8 readnone %p) {
  call void @ignores_copy(ptr byval(i64) %p)
  ret void
}

define internal i1 @is_at(ptr byval(i32) %copy, ptr %other) {
  %r = icmp eq ptr %copy, %other
  ret i1 %r
}

define i1 @src_address_of_copy() {
  %r = call i1 @is_at(ptr byval(i32) @cell, ptr @cell)
  ret i1 %r
}

define i1 @tgt_address_of_copy() {
  ret i1 true
}

define void @src_initialized_by_another(ptr initializes((0, 1)) %p, ptr %q) {
  store i8 poison, ptr %p
  store i8 3, ptr %q
  ret void
}

define void @tgt_initialized_by_another(ptr initializes((0, 1)) %p, ptr %q) {
  store i8 3, ptr %q
  ret void
}

declare ptr @malloc(i64)

define void @src_small_block() {
  %p = call ptr @malloc(i64 2)
  store i16 1, ptr %p, align 16
  ret void
}

define void @tgt_small_block() {
  %p = alloca i16
  store i16 1, ptr %p, align 16
  ret void
}

define <8 x i1> @src_lanes_in_one_byte(<8 x i1> %v) {
  ret <8 x i1> %v
}

define <8 x i1> @tgt_lanes_in_one_byte(<8 x i1> %v) {
  %slot = alloca <8 x i1>
  store <8 x i1> %v, ptr %slot
  %r = load <8 x i1>, ptr %slot
  ret <8 x i1> %r
}

declare half @llvm.maximumnum.f16(half, half)

define half @src_unquieted_number() {
  %r = call half @llvm.maximumnum.f16(half 0xH7C01, half 0xH7C01)
  ret half %r
}

define half @tgt_unquieted_number() {
  ret half 0xH7C01
}

declare void @may_spin() memory(none) nounwind

define void @src_endless_either_way() {
  br label %loop
loop:
  call void @may_spin()
  br label %loop
}

define void @tgt_endless_either_way() {
  br label %loop
loop:
  br label %loop
}

declare void @dv_gc_collect()

define void @src_bytes_after_a_stale_pointer(ptr %p) {
  %slot = alloca i8
  call void @dv_gc_collect()
  store <2 x i64> <i64 1, i64 2>, ptr %p
  store ptr %slot, ptr %p
  ret void
}

define void @tgt_bytes_after_a_stale_pointer(ptr %p) {
  %slot = alloca i8
  call void @dv_gc_collect()
  store <2 x i64> <i64 1, i64 2>, ptr %p
  store ptr %slot, ptr %p
  ret void
}

; To LLVM, va_arg accesses the list alone.
define i8 @src_foreign_list(ptr %list) {
  %v = va_arg ptr %list, i8
  ret i8 %v
}
define i8 @tgt_foreign_list(ptr %list) memory(argmem: readwrite) {
  %v = va_arg ptr %list, i8
  ret i8 %v
}

define i1 @src_type_test_of_poison(ptr %p) {
  %r = call i1 @llvm.type.test(ptr %p, metadata !"kind")
  ret i1 %r
}
define i1 @tgt_type_test_of_poison(ptr %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %no, label %test
no:
  ret i1 false
test:
  %r = call i1 @llvm.type.test(ptr %p, metadata !"kind")
  ret i1 %r
}

define void @src_padded_undef_over_poison(ptr %p) {
  %slot = alloca i64
  %unwritten = load i33, ptr %slot
  store i33 %unwritten, ptr %p, align 1
  ret void
}

define void @tgt_padded_undef_over_poison(ptr %p) {
  store i33 poison, ptr %p, align 1
  ret void
}

define i8 @src_speculated_fixed_point(i8 %x, i1 %c) {
  %safe = select i1 %c, i8 %x, i8 1
  %r = call i8 @llvm.smul.fix.i8(i8 %safe, i8 3, i32 0)
  ret i8 %r
}
define i8 @tgt_speculated_fixed_point(i8 %x, i1 %c) {
  %product = call i8 @llvm.smul.fix.i8(i8 %x, i8 3, i32 0)
  %r = select i1 %c, i8 %product, i8 3
  ret i8 %r
}
