#include "mutators/toolkit/memory/layouts.h"

#include "mutators/toolkit/memory/memory_model.h"

#include <string.h>

enum { MAX_FIELDS = 5, USUAL_SIZE = 48 };

static LLVMTypeRef lane_of_size(mutation *m, unsigned size) {
    if ((size == 4 || size == 8) && swarm_allows(m, "floating-point", 30) &&
        rng_percent(m->rng, 35))
        return size == 4 ? LLVMFloatTypeInContext(m->context) : LLVMDoubleTypeInContext(m->context);
    return int_type(m, 8 * size);
}

static LLVMTypeRef usual_type(mutation *m, unsigned size) {
    unsigned lane = 1U << rng_below(m->rng, 4);
    while (size % lane != 0)
        lane /= 2;
    if (size > 16 ||
        (size > lane && swarm_allows(m, "vector", 45) && rng_percent(m->rng, size > 8 ? 75 : 25)))
        return LLVMVectorType(lane_of_size(m, lane), size / lane);
    return lane_of_size(m, size);
}

LLVMTypeRef type_of_size(mutation *m, unsigned size) {
    unsigned bits = 1U << rng_below(m->rng, 3);
    if (size <= 4 && swarm_allows(m, "odd-vector", 25) && rng_percent(m->rng, 15))
        return LLVMVectorType(int_type(m, bits), 8 * size / bits);
    return usual_type(m, size);
}

static LLVMTypeRef random_part(mutation *m, unsigned depth) {
    static const unsigned sizes[] = {1, 1, 2, 2, 4, 4, 4, 4, 8, 8, 8, 16};
    if (depth == 0 || rng_percent(m->rng, depth > 1 ? 12 : 80))
        return usual_type(m, RNG_PICK(m->rng, sizes));
    if (rng_percent(m->rng, 50)) {
        LLVMTypeRef element = random_part(m, depth - 1);
        return LLVMArrayType2(element, rng_between(m->rng, 2, depth > 1 ? 12 : 4));
    }
    LLVMTypeRef fields[MAX_FIELDS];
    unsigned count = rng_between(m->rng, 2, MAX_FIELDS);
    for (unsigned i = 0; i < count; i++)
        fields[i] = i > 0 && rng_percent(m->rng, 35) ? fields[i - 1] : random_part(m, depth - 1);
    return LLVMStructTypeInContext(m->context, fields, count, rng_percent(m->rng, 15));
}

LLVMTypeRef random_layout(mutation *m) {
    unsigned most = rng_percent(m->rng, 75) ? USUAL_SIZE : MAX_OBJECT_SIZE;
    for (;;) {
        LLVMTypeRef layout = random_part(m, 2);
        if (allocation_size(m, layout) >= 4 && allocation_size(m, layout) <= most)
            return layout;
    }
}

static LLVMTypeRef odd_number_type(mutation *m) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 12 && swarm_allows(m, "x86_fp80", 50))
        return LLVMX86FP80TypeInContext(m->context);
    if (roll < 35 && swarm_allows(m, "odd-vector", 50)) {
        LLVMTypeRef lane = int_type(m, rng_percent(m->rng, 50) ? 1 : 8U << rng_below(m->rng, 3));
        return LLVMVectorType(lane, rng_between(m->rng, 1, 7));
    }
    return int_type(m, roll < 55 ? 1 : rng_between(m->rng, 2, roll < 85 ? 33 : 72));
}

LLVMTypeRef odd_type(mutation *m) {
    LLVMTypeRef fields[] = {odd_number_type(m), NULL, NULL};
    unsigned roll = rng_below(m->rng, 100), count = rng_between(m->rng, 2, G_N_ELEMENTS(fields));
    if (roll < 55)
        return fields[0];
    if (roll < 70)
        return LLVMArrayType2(fields[0], count);
    for (unsigned i = 1; i < count; i++)
        fields[i] = rng_percent(m->rng, 50) ? odd_number_type(m) : random_part(m, 0);
    return LLVMStructTypeInContext(m->context, fields, count, rng_percent(m->rng, 20));
}

uint64_t element_offset(const mutation *m, LLVMTypeRef aggregate, unsigned index) {
    if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(LLVMGetModuleDataLayout(m->module), aggregate, index);
    return index * allocation_size(m, LLVMGetElementType(aggregate));
}

void mark_data(const mutation *m, LLVMTypeRef type, bool *bytes) {
    if (!ir_is_aggregate(type)) {
        memset(bytes, true, total_bits(type) / 8);
        return;
    }
    for (unsigned i = 0; i < ir_element_count(type); i++)
        mark_data(m, ir_element_type(type, i), bytes + element_offset(m, type, i));
}
