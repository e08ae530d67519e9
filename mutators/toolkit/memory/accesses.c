// Loads, stores, fills and copies.
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/memory/layouts.h"
#include "mutators/toolkit/memory/statements.h"

#include <string.h>

enum { MAX_AGGREGATE_SIZE = 48 };

LLVMTypeRef access_type(struct memory_model *s) {
    static const unsigned sizes[] = {1, 1, 2, 2, 4, 4, 4, 8, 8, 8, 16, 16, 32, 3, 6, 12};
    mutation *m = s->m;
    const struct view *view = pick_view(s);
    unsigned roll = rng_below(m->rng, 100), size = RNG_PICK(m->rng, sizes);
    if (roll < 40 && view->layout) {
        LLVMTypeRef type = view->layout;
        while (ir_is_aggregate(type))
            type = ir_element_type(type, rng_below(m->rng, ir_element_count(type)));
        return type;
    }
    if (roll < 65 && view->last_size > 0 && view->last_size <= 16)
        size = view->last_size;
    return type_of_size(m, MIN(size, view->size));
}

LLVMValueRef value_to_store(struct memory_model *s, LLVMTypeRef type) {
    mutation *m = s->m;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 15)
        return LLVMConstNull(type);
    if (roll < 22 && is_integral(type))
        return LLVMConstAllOnes(type);
    return roll < 45 ? random_constant(m, type) : build_operand(m, type, 0);
}

LLVMValueRef load_span(struct memory_model *s, const struct span *span, LLVMTypeRef type) {
    LLVMValueRef load = load_number(s->m, type, span->pointer, span->alignment);
    LLVMSetVolatile(load, rng_percent(s->m->rng, 2));
    return load;
}

LLVMValueRef store_span(struct memory_model *s, const struct span *span, LLVMValueRef value) {
    LLVMValueRef store = store_number(s->m, value, span->pointer, span->alignment);
    LLVMSetVolatile(store, rng_percent(s->m->rng, 2));
    mark_written(span);
    return store;
}

LLVMValueRef part_of_value(struct memory_model *s, LLVMValueRef value) {
    mutation *m = s->m;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_vector(type)) {
        LLVMValueRef lane = model_lane(s, type);
        return LLVMBuildExtractElement(m->builder, value, lane, "");
    }
    unsigned bits = ir_lane_bits(type), unit = rng_percent(m->rng, 75) ? 8 : 1;
    if (!is_integer(type) || bits <= unit)
        return value;
    LLVMValueRef shift = int_constant(type, (int64_t)unit * rng_below(m->rng, bits / unit));
    if (bits > LAST_INDEX * unit && rng_percent(m->rng, 25)) {
        shift = LLVMBuildIntCast2(m->builder, model_index(s), type, false, "");
        shift = LLVMBuildMul(m->builder, shift, int_constant(type, unit), "");
    }
    value = (rng_percent(m->rng, 70) ? LLVMBuildLShr : LLVMBuildAShr)(m->builder, value, shift, "");
    unsigned kept = unit * rng_between(m->rng, 1, bits / unit - 1);
    return rng_percent(m->rng, 50)
               ? LLVMBuildTrunc(m->builder, value, int_type(m, kept), "")
               : LLVMBuildAnd(m->builder, value, mask_constant(type, 0, kept), "");
}

bool load_statement(struct memory_model *s) {
    LLVMTypeRef type = access_type(s);
    struct span span;
    if (!pick_span(s, total_bits(type) / 8, READABLE, &span))
        return false;
    LLVMValueRef value = offer(s->m, load_span(s, &span, type));
    if (rng_percent(s->m->rng, 15))
        store_statement(s);
    take(s, rng_percent(s->m->rng, 30) ? part_of_value(s, value) : value);
    return true;
}

bool store_statement(struct memory_model *s) {
    LLVMTypeRef type = access_type(s);
    struct span span;
    if (!pick_span(s, total_bits(type) / 8, WRITABLE, &span))
        return false;
    store_span(s, &span, value_to_store(s, type));
    return true;
}

// A load and a store of its value, perhaps back to where it came from.
bool move_statement(struct memory_model *s) {
    LLVMTypeRef type = access_type(s);
    struct span from, to;
    if (!pick_span(s, total_bits(type) / 8, READABLE, &from) ||
        !pick_span(s, from.size, WRITABLE, &to))
        return false;
    LLVMValueRef value = load_span(s, &from, type);
    if (rng_percent(s->m->rng, 40))
        build_statements(s, s->budget > 0);
    store_span(s, !from.view->is_constant && rng_percent(s->m->rng, 15) ? &from : &to, value);
    return true;
}

// The span's size, or less by an amount that varies, in which case the span is marked so.
static LLVMValueRef block_length(struct memory_model *s, struct span *span, bool may_vary) {
    mutation *m = s->m;
    LLVMTypeRef type = int_type(m, rng_percent(m->rng, 92) ? 64 : 32);
    LLVMValueRef length = int_constant(type, span->size);
    if (!may_vary || span->size < LAST_INDEX || rng_percent(m->rng, 80))
        return length;
    span->varies = true;
    if (rng_percent(m->rng, 30)) {
        LLVMValueRef shorter = int_constant(type, rng_below(m->rng, span->size));
        return LLVMBuildSelect(m->builder, any_condition(m), length, shorter, "");
    }
    LLVMValueRef index = LLVMBuildIntCast2(m->builder, model_index(s), type, false, "");
    LLVMValueRef step = int_constant(type, rng_percent(m->rng, 50) ? 1 : span->size / LAST_INDEX);
    return LLVMBuildSub(m->builder, length, LLVMBuildMul(m->builder, index, step, ""), "");
}

static void call_block_intrinsic(struct memory_model *s, const char *name, const struct span *to,
                                 LLVMValueRef source, unsigned source_alignment,
                                 LLVMValueRef length) {
    mutation *m = s->m;
    LLVMTypeRef pointer = pointer_type(m), overloads[] = {pointer, pointer, LLVMTypeOf(length)};
    unsigned skipped = LLVMTypeOf(source) != pointer;
    LLVMValueRef is_volatile = int_constant(int_type(m, 1), rng_percent(m->rng, 3));
    LLVMValueRef call =
        ir_build_call(m->builder, ir_intrinsic(m->module, name, overloads + skipped, 3 - skipped),
                      (LLVMValueRef[]){to->pointer, source, length, is_volatile}, 4);
    ir_add_attribute(call, 1, "align", to->alignment);
    if (!skipped)
        ir_add_attribute(call, 2, "align", source_alignment);
}

void fill_span(struct memory_model *s, const struct span *span) {
    mutation *m = s->m;
    struct span to = *span;
    LLVMValueRef length = block_length(s, &to, is_written(to.view, to.offset, to.size));
    LLVMTypeRef i8 = int_type(m, 8);
    LLVMValueRef byte = rng_percent(m->rng, 25) ? LLVMConstNull(i8) : value_to_store(s, i8);
    bool is_inline = LLVMIsConstant(length) && rng_percent(m->rng, 8);
    call_block_intrinsic(s, is_inline ? "llvm.memset.inline" : "llvm.memset", &to, byte, 0, length);
    mark_written(&to);
}

void copy_span(struct memory_model *s, const struct span *to, const struct span *from) {
    mutation *m = s->m;
    struct span target = *to;
    LLVMValueRef length = block_length(s, &target, is_written(to->view, to->offset, to->size));
    bool is_apart = !(to->view->objects & from->view->objects);
    if (to->view == from->view && !to->varies && !from->varies)
        is_apart = to->offset >= from->offset + to->size || from->offset >= to->offset + to->size;
    const char *name = !is_apart || rng_percent(m->rng, 15)               ? "llvm.memmove"
                       : LLVMIsConstant(length) && rng_percent(m->rng, 8) ? "llvm.memcpy.inline"
                                                                          : "llvm.memcpy";
    call_block_intrinsic(s, name, to, from->pointer, from->alignment, length);
    struct view source = view_of(from);
    for (unsigned i = 0; i < to->size && !target.varies; i++)
        to->view->written[to->offset + i] |= source.written[i];
}

bool fill_statement(struct memory_model *s) {
    struct span span;
    if (!pick_span(s, pick_size(s), WRITABLE, &span))
        return false;
    fill_span(s, &span);
    return true;
}

// Whether putting these bytes there leaves every written byte written.
static bool keeps_written(const struct span *to, const bool *bytes) {
    for (unsigned i = 0; i < to->size; i++) {
        if (!bytes[i] && (to->varies || !to->view->is_fresh || to->view->written[to->offset + i]))
            return false;
    }
    return true;
}

bool copy_statement(struct memory_model *s) {
    struct span from, to;
    if (!pick_span(s, pick_size(s), rng_percent(s->m->rng, 60) ? READABLE : 0, &from) ||
        !pick_span(s, from.size, WRITABLE, &to))
        return false;
    if (to.pointer == from.pointer && rng_percent(s->m->rng, 90))
        return false;
    struct view source = view_of(&from);
    if (!s->never_runs && !keeps_written(&to, source.written))
        return false;
    copy_span(s, &to, &from);
    return true;
}

// Moves a struct or an array as one value.
bool aggregate_statement(struct memory_model *s) {
    mutation *m = s->m;
    LLVMTypeRef type = rng_percent(m->rng, 70) ? s->layout : random_layout(m);
    unsigned size = allocation_size(m, type);
    struct span from, to;
    if (!ir_is_aggregate(type) || size > MAX_AGGREGATE_SIZE || !pick_span(s, size, 0, &from) ||
        !pick_span(s, size, WRITABLE, &to))
        return false;
    bool data[MAX_OBJECT_SIZE] = {0};
    mark_data(m, type, data);
    struct view source = view_of(&from);
    for (unsigned i = 0; i < size; i++) {
        if (data[i] && !source.written[i])
            return false;
    }
    LLVMValueRef value = load_span(s, &from, type);
    s->focus = from.view - s->views;
    if (rng_percent(m->rng, 50)) {
        (rng_percent(m->rng, 50) ? store_statement : fill_statement)(s);
        build_statements(s, s->budget > 0 && rng_percent(m->rng, 50));
        pick_span(s, size, WRITABLE, &to);
    }
    unsigned index = rng_below(m->rng, ir_element_count(type));
    LLVMTypeRef field = ir_element_type(type, index);
    bool stores = keeps_written(&to, data) && rng_percent(m->rng, 70);
    if (is_number(field) && (!stores || rng_percent(m->rng, 15)))
        take(s, LLVMBuildExtractValue(m->builder, value, index, ""));
    if (!stores)
        return true;
    if (is_number(field) && rng_percent(m->rng, 20))
        value = LLVMBuildInsertValue(m->builder, value, without_nans(m, value_to_store(s, field)),
                                     index, "");
    store_number(m, value, to.pointer, to.alignment);
    if (!to.varies)
        memcpy(to.view->written + to.offset, data, size);
    return true;
}
