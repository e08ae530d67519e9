#include "mutators/toolkit/expressions/buffers.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/toolkit.h"

#define BUFFER_NAME "buffer"

// Searches and extremes need ties and rare values, which unrelated numbers seldom give.
static LLVMValueRef random_contents(mutation *m, LLVMTypeRef element, unsigned count) {
    static const unsigned repeat_percents[] = {0, 0, 0, 0, 50, 90};
    unsigned repeats = RNG_PICK(m->rng, repeat_percents), common = rng_between(m->rng, 1, 3);
    bool is_small = is_integer(element) && rng_percent(m->rng, 20);
    unsigned remembered = m->constants->len;
    g_autofree LLVMValueRef *elements = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        if (i >= common && rng_percent(m->rng, repeats))
            elements[i] = elements[rng_below(m->rng, common)];
        else if (is_small)
            elements[i] = random_constant_within(m, element, -3, 20);
        else
            elements[i] = random_constant(m, element);
    }
    g_array_set_size(m->constants, MIN(m->constants->len, remembered + 8));
    return LLVMConstArray2(element, elements, count);
}

struct buffer new_buffer(mutation *m, LLVMTypeRef element, unsigned at_least_bytes) {
    unsigned size = (at_least_bytes + 15) / 16 * 16;
    if (!is_storable(element) || ir_is_vector(element) || 16 % (total_bits(element) / 8))
        element = int_type(m, 32);
    LLVMValueRef contents = random_contents(m, element, size / allocation_size(m, element));
    LLVMValueRef global = new_global(m, BUFFER_NAME, contents);
    LLVMSetAlignment(global, BUFFER_ALIGNMENT);
    return (struct buffer){global, size};
}

struct buffer pick_buffer(mutation *m, LLVMTypeRef element, unsigned at_least_bytes) {
    struct buffer picked = {0};
    unsigned seen = 0;
    FOR_EACH_GLOBAL(global, m->module) {
        if (!g_str_has_prefix(ir_name(global), BUFFER_NAME) || LLVMIsGlobalConstant(global) ||
            LLVMGetAlignment(global) != BUFFER_ALIGNMENT || !LLVMGetInitializer(global))
            continue;
        unsigned size = allocation_size(m, LLVMGlobalGetValueType(global)) / 8 * 8;
        if (size >= at_least_bytes && rng_below(m->rng, ++seen) == 0)
            picked = (struct buffer){global, size};
    }
    return seen > 0 && rng_percent(m->rng, 75) ? picked : new_buffer(m, element, at_least_bytes);
}

struct buffer hide_buffer(mutation *m, struct buffer buffer) {
    LLVMValueRef holder = new_global(m, "pointer", buffer.start);
    buffer.start = LLVMBuildLoad2(m->builder, pointer_type(m), holder, "");
    return buffer;
}

void observe_buffer(mutation *m, struct buffer buffer) {
    observe_memory(m, buffer.start, buffer.size / 8);
}

bool is_storable(LLVMTypeRef type) {
    return is_number(type) && ir_lane_bits(type) % 8 == 0 &&
           LLVMGetTypeKind(ir_scalar_type(type)) != LLVMX86_FP80TypeKind;
}

LLVMTypeRef storable_type(mutation *m) {
    LLVMTypeRef type = nearby_type(m);
    if (is_storable(type) && total_bits(type) <= 512 && rng_percent(m->rng, 60))
        return type;
    return int_type(m, rng_percent(m->rng, 15) ? 8 * rng_between(m->rng, 3, 7)
                                               : 8U << rng_below(m->rng, 4));
}

LLVMTypeRef storable_lane_type(mutation *m) {
    LLVMTypeRef type = ir_scalar_type(storable_type(m));
    return 64 % ir_lane_bits(type) == 0 ? type : int_type(m, 16);
}

LLVMValueRef element_address(mutation *m, LLVMTypeRef element, LLVMValueRef start,
                             LLVMValueRef index) {
    return (swarm_allows(m, "inbounds", 75) ? LLVMBuildInBoundsGEP2 : LLVMBuildGEP2)(
        m->builder, element, start, &index, 1, "");
}

LLVMValueRef load_number(mutation *m, LLVMTypeRef type, LLVMValueRef address, unsigned alignment) {
    LLVMValueRef load = LLVMBuildLoad2(m->builder, type, address, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef store_number(mutation *m, LLVMValueRef value, LLVMValueRef address,
                          unsigned alignment) {
    bool has_fixed_bits = LLVMIsConstant(value) || LLVMIsALoadInst(value) || was_defined(m, value);
    LLVMValueRef store =
        LLVMBuildStore(m->builder, has_fixed_bits ? value : without_nans(m, value), address);
    LLVMSetAlignment(store, alignment);
    return store;
}
