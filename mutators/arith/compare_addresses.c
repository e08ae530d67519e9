// Computes two addresses in one buffer, then compares them, subtracts them, or loads from one of
// them. Only their distance counts, which is fixed wherever the buffer lies.
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { SIZE = 128, MOST_STEPS = 3 };

// Starts in the middle and takes steps of at most 16 bytes either way.
static LLVMValueRef random_offsets(mutation *m, LLVMValueRef pointer, unsigned steps) {
    for (; steps > 0; steps--) {
        unsigned stride = rng_between(m->rng, 1, 4);
        LLVMTypeRef type = int_type(m, 8U << rng_below(m->rng, 4));
        LLVMValueRef index = random_constant_within(m, type, -4, 4);
        if (rng_percent(m->rng, 65)) {
            index = build_operand(m, type, 1);
            const char *name = rng_percent(m->rng, 50) ? "and" : "srem";
            index = build_binary(m, name, index, int_constant(type, 3));
            if (rng_percent(m->rng, 40))
                index = LLVMBuildAdd(m->builder, index, random_constant_within(m, type, -1, 1), "");
        }
        LLVMTypeRef element =
            stride == 3 ? LLVMArrayType2(int_type(m, 8), 3) : int_type(m, stride * 8);
        pointer = element_address(m, element, pointer, index);
    }
    return pointer;
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    static const LLVMIntPredicate orders[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT,
                                              LLVMIntULE, LLVMIntUGT, LLVMIntUGE};
    struct buffer buffer = pick_buffer(m, int_type(m, 32), SIZE);
    if (rng_percent(m->rng, 60))
        buffer = hide_buffer(m, buffer);
    LLVMValueRef middle =
        element_address(m, int_type(m, 8), buffer.start, int_constant(int_type(m, 64), SIZE / 2));
    LLVMValueRef shared = random_offsets(m, middle, rng_below(m->rng, 2));
    LLVMValueRef first = random_offsets(m, shared, rng_between(m->rng, 1, MOST_STEPS - 1));
    LLVMValueRef second = random_offsets(m, shared, rng_below(m->rng, MOST_STEPS));
    LLVMTypeRef type = storable_lane_type(m);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 30) {
        consume(m, LLVMBuildICmp(m->builder, RNG_PICK(m->rng, orders), first, second, ""));
    } else if (roll < 45) {
        consume(m, LLVMBuildPtrDiff2(m->builder, int_type(m, 8), first, second, ""));
    } else if (roll < 60) {
        LLVMValueRef either = LLVMBuildSelect(m->builder, any_condition(m), first, second, "");
        consume(m, load_number(m, type, either, 1));
    } else {
        // Whether the second store changes what is loaded is a question for alias analysis.
        store_number(m, any_value(m, type), first, 1);
        store_number(m, any_value(m, storable_lane_type(m)), second, 1);
        consume(m, load_number(m, type, first, 1));
    }
    return true;
}

const struct mutator compare_addresses_mutator = {has_room, rewrite};
