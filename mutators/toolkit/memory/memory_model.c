#include "mutators/toolkit/memory/memory_model.h"

#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/memory/addresses.h"
#include "mutators/toolkit/memory/layouts.h"

#include <string.h>

enum { SPAN_TRIES = 8 };

struct memory_model memory_model_new(mutation *m, unsigned statements) {
    struct memory_model s = {.m = m, .budget = (int)statements};
    s.layout = random_layout(m);
    // Few kinds of statement meet each other more often than many do.
    s.statement_kinds = rng_next(m->rng);
    if (rng_percent(m->rng, 50))
        s.statement_kinds &= rng_next(m->rng);
    return s;
}

bool suits_memory_model(mutation *m, LLVMValueRef site) {
    return has_room(m, site) && !LLVMGetGC(ir_function_of(site));
}

struct view *add_view(struct memory_model *s, const struct view *view) {
    if (s->count == MAX_VIEWS)
        return NULL;
    if (!LLVMIsConstant(view->start) && !*ir_name(view->start))
        LLVMSetValueName2(view->start, OBJECT_NAME, strlen(OBJECT_NAME));
    s->views[s->count] = *view;
    return &s->views[s->count++];
}

struct view *pick_view(struct memory_model *s) {
    unsigned roll = rng_below(s->m->rng, 100), any = rng_below(s->m->rng, s->count);
    return &s->views[roll < 20 ? s->count - 1 : roll < 40 && s->focus < s->count ? s->focus : any];
}

struct view view_of(const struct span *span) {
    const struct view *whole = span->view;
    struct view view = {.start = span->pointer,
                        .layout = span->size == whole->size ? whole->layout : NULL,
                        .holder = span->pointer == whole->start ? whole->holder : NULL,
                        .size = span->size,
                        .alignment = span->alignment,
                        .objects = whole->objects,
                        .is_constant = whole->is_constant};
    bool is_all_written = is_written(whole, 0, whole->size);
    for (unsigned i = 0; i < span->size; i++)
        view.written[i] = span->varies ? is_all_written : is_written(whole, span->offset + i, 1);
    return view;
}

struct view either_view(const struct view *first, const struct view *second) {
    struct view view = {.layout = first->layout,
                        .size = first->size,
                        .alignment = MIN(first->alignment, second->alignment),
                        .objects = first->objects | second->objects,
                        .is_constant = first->is_constant || second->is_constant};
    for (unsigned i = 0; i < view.size; i++)
        view.written[i] = first->written[i] && second->written[i];
    return view;
}

bool is_written(const struct view *view, unsigned offset, unsigned size) {
    return offset + size <= view->size && !memchr(view->written + offset, false, size);
}

void mark_written(const struct span *span) {
    if (!span->varies)
        memset(span->view->written + span->offset, true, span->size);
}

static unsigned alignment_at(unsigned alignment, uint64_t offset) {
    return 1U << g_bit_nth_lsf(offset | alignment, -1);
}

struct span span_at(struct memory_model *s, struct view *view, unsigned offset, unsigned size) {
    s->focus = view - s->views;
    view->last_offset = offset;
    view->last_size = size;
    return (struct span){.view = view,
                         .pointer = fixed_address(s->m, view, offset),
                         .offset = offset,
                         .size = size,
                         .alignment = alignment_at(view->alignment, offset)};
}

struct span part_of(struct memory_model *s, const struct span *whole, unsigned offset,
                    unsigned size) {
    struct span part = *whole;
    part.pointer = byte_address(s->m, whole->pointer, offset);
    part.offset += offset;
    part.size = size;
    part.alignment = alignment_at(whole->alignment, offset);
    return part;
}

static unsigned nearby_offset(mutation *m, const struct view *view, unsigned size) {
    int last = (int)(view->size - size), at = (int)view->last_offset;
    int end = at + (int)view->last_size, anywhere = (int)rng_below(m->rng, last + 1);
    int element = anywhere - anywhere % (int)alignment_at(16, size);
    int overlapping = at - (int)size + 1 + (int)rng_below(m->rng, view->last_size + size - 1);
    const int offsets[] = {at,      at,      end, at - (int)size, end - (int)size, overlapping,
                           element, element, 0,   last,           anywhere};
    int offset = RNG_PICK(m->rng, offsets);
    return CLAMP(offset, 0, last);
}

static bool pick_varying_span(struct memory_model *s, struct view *view, unsigned size,
                              unsigned needs, struct span *span) {
    mutation *m = s->m;
    struct subscript subscript = random_subscript(m, model_index(s), size);
    if (subscript.spread > view->size - size)
        return false;
    unsigned reach = (unsigned)subscript.spread + size, offset = nearby_offset(m, view, reach);
    if (needs & READABLE && !is_written(view, offset, reach))
        return false;
    *span = (struct span){.view = view,
                          .pointer = varying_address(m, view, &subscript, offset),
                          .offset = offset,
                          .size = size,
                          .alignment = alignment_at(view->alignment, offset | subscript.stride),
                          .varies = true};
    return true;
}

static struct span wild_span(struct memory_model *s, unsigned size) {
    mutation *m = s->m;
    struct view *view = pick_view(s);
    int64_t offset = rng_percent(m->rng, 50) ? 0 : rng_below(m->rng, 2 * view->size);
    if (rng_percent(m->rng, 20))
        offset = -offset;
    return (struct span){.view = view,
                         .pointer = byte_address(m, view->start, offset),
                         .size = size,
                         .alignment = 1U << rng_below(m->rng, 7),
                         .varies = true};
}

bool pick_span(struct memory_model *s, unsigned size, unsigned needs, struct span *span) {
    mutation *m = s->m;
    if (s->never_runs && !(needs & ALIGNED) && rng_percent(m->rng, 60)) {
        *span = wild_span(s, size);
        return true;
    }
    for (unsigned i = 0; i < SPAN_TRIES; i++) {
        struct view *view = pick_view(s);
        if (view->size < size || (needs & WRITABLE && view->is_constant) ||
            (needs & ALIGNED && view->alignment < size))
            continue;
        if (!(needs & ALIGNED) && rng_percent(m->rng, s->index ? 40 : 7) &&
            pick_varying_span(s, view, size, needs, span))
            return true;
        unsigned offset = nearby_offset(m, view, size);
        if (needs & ALIGNED)
            offset -= offset % size;
        if (needs & READABLE && !is_written(view, offset, size))
            continue;
        *span = span_at(s, view, offset, size);
        if (!(needs & ALIGNED) && rng_percent(m->rng, 15))
            span->alignment = 1;
        return true;
    }
    return false;
}

unsigned pick_size(struct memory_model *s) {
    mutation *m = s->m;
    const struct view *view = pick_view(s);
    unsigned roll = rng_below(m->rng, 100), any = rng_between(m->rng, 1, view->size);
    if (roll < 45)
        return view->size;
    if (roll < 60 && view->last_size > 0)
        return view->last_size;
    return roll < 80 && any >= 4 ? any - any % 4 : any;
}

LLVMValueRef model_index(struct memory_model *s) {
    if (!s->index)
        s->index = small_number(s->m, int_type(s->m, 8U << rng_below(s->m->rng, 4)), LAST_INDEX);
    return s->index;
}

static LLVMValueRef as_word(mutation *m, LLVMValueRef value) {
    LLVMTypeRef i64 = int_type(m, 64);
    unsigned bits = total_bits(LLVMTypeOf(value));
    if (!LLVMIsALoadInst(value))
        value = without_nans(m, value);
    if (bits > 64 && bits % 64 == 0 && (bits > 128 || ir_is_vector(LLVMTypeOf(value)))) {
        value = LLVMBuildBitCast(m->builder, value, LLVMVectorType(i64, bits / 64), "");
        return call_overloaded(m, "llvm.vector.reduce.add", &value, 1);
    }
    value = LLVMBuildBitCast(m->builder, value, int_type(m, bits), "");
    if (bits > 64) {
        LLVMValueRef shift = int_constant(LLVMTypeOf(value), bits - 61);
        value = LLVMBuildAdd(m->builder, value, LLVMBuildLShr(m->builder, value, shift, ""), "");
    }
    return LLVMBuildIntCast2(m->builder, value, i64, rng_percent(m->rng, 30), "");
}

LLVMValueRef model_lane(struct memory_model *s, LLVMTypeRef vector) {
    if (ir_lane_count(vector) > LAST_INDEX && rng_percent(s->m->rng, 50))
        return model_index(s);
    return int_constant(int_type(s->m, 32), rng_below(s->m->rng, ir_lane_count(vector)));
}

void take(struct memory_model *s, LLVMValueRef value) {
    static const LLVMOpcode mixers[] = {LLVMAdd, LLVMAdd, LLVMSub, LLVMXor};
    mutation *m = s->m;
    LLVMValueRef word = as_word(m, value);
    s->sum = s->sum ? LLVMBuildBinOp(m->builder, RNG_PICK(m->rng, mixers), word, s->sum, "") : word;
}

LLVMValueRef model_sum(const struct memory_model *s) {
    return s->sum ? s->sum : int_constant(int_type(s->m, 64), 0);
}

void flush_sum(struct memory_model *s) {
    if (s->sum)
        consume(s->m, offer(s->m, s->sum));
    s->sum = NULL;
}
