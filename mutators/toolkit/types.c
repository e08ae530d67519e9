#include "mutators/toolkit/toolkit.h"

enum { MAX_VECTOR_BITS = 1024, MAX_PLAIN_ELEMENTS = 64 };

LLVMTypeRef int_type(const mutation *m, unsigned bits) {
    return LLVMIntTypeInContext(m->context, bits);
}

LLVMTypeRef pointer_type(const mutation *m) {
    return LLVMPointerTypeInContext(m->context, 0);
}

static bool sometimes(mutation *m, const char *feature, unsigned of_cases, unsigned of_draws) {
    return swarm_allows(m, feature, of_cases) && rng_percent(m->rng, of_draws);
}

LLVMTypeRef random_int_type(mutation *m) {
    static const unsigned usual[] = {8, 8, 8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 64};
    static const unsigned odd[] = {2, 3, 4, 5, 6, 7, 9, 12, 17, 24, 31, 33, 48, 63, 65, 96};
    static const unsigned wide[] = {129, 160, 192, 256, 256};
    if (sometimes(m, "odd-int", 30, 45))
        return int_type(m, rng_percent(m->rng, 70) ? RNG_PICK(m->rng, odd)
                                                   : rng_between(m->rng, 2, 127));
    if (sometimes(m, "i128", 20, 30))
        return int_type(m, 128);
    if (sometimes(m, "wide-int", 6, 30))
        return int_type(m, RNG_PICK(m->rng, wide));
    return int_type(m, rng_percent(m->rng, 3) ? 1 : RNG_PICK(m->rng, usual));
}

LLVMTypeRef random_float_type(mutation *m) {
    if (sometimes(m, "half", 20, 50))
        return LLVMHalfTypeInContext(m->context);
    if (sometimes(m, "x86_fp80", 12, 50))
        return LLVMX86FP80TypeInContext(m->context);
    if (sometimes(m, "fp128", 10, 50))
        return LLVMFP128TypeInContext(m->context);
    return rng_percent(m->rng, 50) ? LLVMFloatTypeInContext(m->context)
                                   : LLVMDoubleTypeInContext(m->context);
}

LLVMTypeRef random_scalar_type(mutation *m) {
    return sometimes(m, "floating-point", 30, 45) ? random_float_type(m) : random_int_type(m);
}

LLVMTypeRef random_vector_of(mutation *m, LLVMTypeRef element) {
    static const unsigned odd[] = {1, 3, 3, 5, 6, 7, 9, 12};
    static const unsigned registers[] = {32, 64, 128, 128, 128, 128, 256, 256, 256, 512};
    unsigned bits = MAX(ir_scalar_bits(element), 1);
    const bool is_wide = uses_avx512(m) && rng_percent(m->rng, 25);
    unsigned room = (is_wide ? 512 : RNG_PICK(m->rng, registers)) / bits;
    unsigned lanes = 1U << g_bit_nth_msf(MAX(room, 2), -1);
    if (bits < 8 || rng_percent(m->rng, 15))
        lanes = 2U << rng_below(m->rng, 4);
    if (sometimes(m, "odd-vector", 25, 40))
        lanes = RNG_PICK(m->rng, odd);
    while (lanes * bits > MAX_VECTOR_BITS && lanes > 2)
        lanes /= 2;
    return LLVMVectorType(element, lanes);
}

// How vectors of x86_fp80 lie in memory is not settled.
static LLVMTypeRef random_vector_type(mutation *m) {
    LLVMTypeRef element = random_scalar_type(m);
    if (LLVMGetTypeKind(element) == LLVMX86_FP80TypeKind || ir_lane_bits(element) > 128)
        element = int_type(m, 32);
    return random_vector_of(m, element);
}

LLVMTypeRef random_number_type(mutation *m) {
    return sometimes(m, "vector", 45, 65) ? random_vector_type(m) : random_scalar_type(m);
}

static LLVMTypeRef random_field(mutation *m, bool may_nest);

static LLVMTypeRef aggregate_of_fields(mutation *m, bool may_nest) {
    unsigned count = rng_between(m->rng, 1, may_nest ? 5 : 3);
    if (rng_percent(m->rng, 30))
        return LLVMArrayType2(random_field(m, may_nest), count);
    LLVMTypeRef fields[5];
    for (unsigned i = 0; i < count; i++)
        fields[i] = random_field(m, may_nest);
    return LLVMStructTypeInContext(m->context, fields, count, rng_percent(m->rng, 10));
}

static LLVMTypeRef random_field(mutation *m, bool may_nest) {
    if (may_nest && rng_percent(m->rng, 10))
        return aggregate_of_fields(m, false);
    return rng_percent(m->rng, 25) ? random_number_type(m) : random_scalar_type(m);
}

LLVMTypeRef random_aggregate_type(mutation *m) {
    return aggregate_of_fields(m, true);
}

LLVMTypeRef random_type(mutation *m) {
    return sometimes(m, "aggregate", 40, 25) ? random_aggregate_type(m) : random_number_type(m);
}

bool is_integer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && ir_lane_bits(type) <= MAX_LANE_BITS;
}

bool is_integral(LLVMTypeRef type) {
    return is_integer(ir_scalar_type(type)) && ir_lane_count(type) <= MAX_LANES;
}

bool is_floating(LLVMTypeRef type) {
    return ir_is_float(ir_scalar_type(type)) && ir_lane_count(type) <= MAX_LANES;
}

bool is_number(LLVMTypeRef type) {
    return is_integral(type) || is_floating(type);
}

bool is_plain_data(LLVMTypeRef type) {
    if (!ir_is_aggregate(type))
        return is_number(type);
    uint64_t count = ir_element_count(type);
    if (count == 0 || count > MAX_PLAIN_ELEMENTS)
        return false;
    unsigned distinct = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? 1 : count;
    for (unsigned i = 0; i < distinct; i++) {
        if (!is_plain_data(ir_element_type(type, i)))
            return false;
    }
    return true;
}

unsigned total_bits(LLVMTypeRef type) {
    return ir_lane_count(type) * ir_lane_bits(type);
}

uint64_t allocation_size(const mutation *m, LLVMTypeRef type) {
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(m->module), type);
}

LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef element) {
    return ir_is_vector(shape) ? LLVMVectorType(element, ir_lane_count(shape)) : element;
}
