#include "mutators/toolkit/control_flow/arrays.h"

#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_SLIDE = 7, MOST_OFFSET = 4 };

static LLVMValueRef index_constant(const mutation *m, int64_t index) {
    return int_constant(int_type(m, 64), index);
}

struct array draw_array(mutation *m, const struct array *like, unsigned positions) {
    struct array array = {
        .element = like->element, .stride = like->stride, .is_plain = like->is_plain};
    if (rng_percent(m->rng, 20))
        array.element = storable_lane_type(m);
    if (!array.is_plain && rng_percent(m->rng, 15))
        array.stride = rng_percent(m->rng, 70) ? 1 : -1;
    if (!array.is_plain && ABS(array.stride) == 1 && rng_percent(m->rng, 6))
        array.scale = opaque_constant(m, index_constant(m, 1 + rng_percent(m->rng, 30)));
    unsigned span = ABS(array.stride) * (array.scale ? 2 : 1), reach = (positions + 3) * span;
    unsigned size = (reach + span + MOST_SLIDE + MOST_OFFSET) * ir_lane_bits(array.element) / 8;
    bool shares = like->buffer.size >= size && rng_percent(m->rng, 25);
    array.buffer = shares ? like->buffer : new_buffer(m, array.element, size);
    array.base = !array.is_plain && rng_percent(m->rng, shares ? 50 : 20)
                     ? hide_buffer(m, array.buffer).start
                     : array.buffer.start;
    LLVMValueRef slide = small_number(m, int_type(m, 64), MOST_SLIDE);
    LLVMValueRef address = element_address(m, array.element, array.base, slide);
    array.needle = load_number(m, array.element, address, ir_lane_bits(array.element) / 8);
    if (!array.is_plain && rng_percent(m->rng, 25))
        array.base = address;
    if (!array.is_plain)
        array.base = element_address(m, array.element, array.base,
                                     index_constant(m, array.stride < 0 ? reach : span));
    return array;
}

static LLVMValueRef without_wrap(mutation *m, LLVMValueRef index, unsigned flags) {
    if (LLVMIsAInstruction(index) && swarm_allows(m, "index-flags", 70))
        ir_set_flags(index, flags);
    return index;
}

static LLVMValueRef times(mutation *m, LLVMValueRef index, LLVMValueRef factor) {
    return without_wrap(m, LLVMBuildMul(m->builder, index, factor, ""), FLAG_NSW);
}

static LLVMValueRef plus(mutation *m, LLVMValueRef index, LLVMValueRef term) {
    return LLVMIsNull(term) ? index
                            : without_wrap(m, LLVMBuildAdd(m->builder, index, term, ""), FLAG_NSW);
}

static LLVMValueRef as_index(mutation *m, LLVMValueRef value, bool is_signed) {
    return LLVMBuildIntCast2(m->builder, value, int_type(m, 64), is_signed, "");
}

static LLVMValueRef offset_address(mutation *m, const struct array *array, LLVMValueRef index,
                                   unsigned offset) {
    if (ir_lane_bits(LLVMTypeOf(index)) < 16 || array->scale || rng_percent(m->rng, 50))
        index = as_index(m, index, rng_percent(m->rng, 50));
    if (array->scale)
        index = times(m, index, array->scale);
    if (array->stride != 1)
        index = times(m, index, int_constant(LLVMTypeOf(index), array->stride));
    index = plus(m, index, int_constant(LLVMTypeOf(index), offset));
    index = as_index(m, index, array->stride < 0 || rng_percent(m->rng, 50));
    return element_address(m, array->element, array->base, index);
}

LLVMValueRef address_at(mutation *m, const struct array *array, LLVMValueRef position) {
    return offset_address(m, array, as_index(m, position, true), 0);
}

// Neighbours in either dimension make dependences of every direction.
static LLVMValueRef address_in_nest(mutation *m, const struct array *array,
                                    const struct cursor *cursor) {
    LLVMValueRef indices[] = {cursor->row, cursor->position};
    LLVMTypeRef type = LLVMTypeOf(cursor->row);
    for (unsigned i = 0; i < 2; i++) {
        if (rng_percent(m->rng, 5))
            indices[i] = int_constant(type, rng_below(m->rng, 3));
        else if (rng_percent(m->rng, 35))
            indices[i] = plus(m, indices[i], int_constant(type, 1));
    }
    bool transposes = swarm_allows(m, "columns", 50) != rng_percent(m->rng, 15);
    LLVMValueRef major = indices[transposes], minor = indices[!transposes];
    if (array->stride != 1) {
        LLVMValueRef width = int_constant(type, cursor->length);
        return offset_address(m, array, plus(m, times(m, major, width), minor), 0);
    }
    LLVMTypeRef row = LLVMArrayType2(array->element, cursor->length + 1);
    LLVMValueRef path[] = {as_index(m, major, true), NULL};
    path[1] = as_index(m, minor, true);
    return LLVMBuildInBoundsGEP2(m->builder, row, array->base, path, 2, "");
}

LLVMValueRef address_near(mutation *m, const struct array *array, const struct cursor *cursor) {
    if (cursor->row)
        return address_in_nest(m, array, cursor);
    LLVMValueRef index = cursor->position;
    LLVMTypeRef type = LLVMTypeOf(index);
    unsigned roll = rng_below(m->rng, array->is_plain ? 400 : 130),
             offset = cursor->member % ABS(array->stride);
    if (rng_percent(m->rng, ABS(array->stride) > 1 ? 6 : 25)) {
        offset += rng_between(m->rng, 1, MOST_OFFSET);
        offset = MIN(offset, MOST_OFFSET);
    }
    if (roll < 3)
        index = build_binary(m, "and", variable_value(m, type), int_constant(type, 7));
    else if (roll < 7)
        index = int_constant(type, rng_below(m->rng, cursor->length));
    else if (roll < 12)
        index = build_binary(m, roll < 10 ? "udiv" : "urem", index,
                             int_constant(type, rng_between(m->rng, 2, 8)));
    else if (array->walker)
        return offset ? element_address(m, array->element, array->walker->phi,
                                        index_constant(m, offset))
                      : array->walker->phi;
    return offset_address(m, array, index, offset);
}

LLVMValueRef read_array(mutation *m, const struct array *array, const struct cursor *cursor) {
    LLVMValueRef address = address_near(m, array, cursor);
    return offer(m, load_number(m, array->element, address, ir_lane_bits(array->element) / 8));
}

void write_array(mutation *m, const struct array *array, const struct cursor *cursor,
                 LLVMValueRef value) {
    value = convert_number(m, value, array->element);
    store_number(m, value, address_near(m, array, cursor), ir_lane_bits(array->element) / 8);
}
