#include "mutators/toolkit/toolkit.h"

#include <math.h>

enum { WORDS = MAX_LANE_BITS / 64 };

LLVMValueRef int_constant(LLVMTypeRef type, int64_t value) {
    unsigned bits = ir_lane_bits(type);
    uint64_t word = bits < 64 ? (uint64_t)value & ((UINT64_C(1) << bits) - 1) : (uint64_t)value;
    return ir_constant_splat(type, LLVMConstInt(ir_scalar_type(type), word, bits > 64));
}

LLVMValueRef mask_constant(LLVMTypeRef type, unsigned low, unsigned high) {
    uint64_t words[WORDS] = {0};
    for (unsigned bit = low; bit < MIN(high, ir_lane_bits(type)); bit++)
        words[bit / 64] |= UINT64_C(1) << bit % 64;
    return ir_constant_splat(type, ir_constant_from_bits(ir_scalar_type(type), words));
}

bool read_constant(LLVMValueRef value, int64_t *result) {
    if (LLVMIsConstant(value) && ir_is_vector(LLVMTypeOf(value)))
        value = ir_constant_element(value, 0);
    if (!value || !LLVMIsAConstantInt(value) || ir_lane_bits(LLVMTypeOf(value)) > 64)
        return false;
    *result = LLVMConstIntGetSExtValue(value);
    return true;
}

static void remember(mutation *m, LLVMValueRef constant) {
    int64_t value;
    if (read_constant(constant, &value))
        g_array_append_val(m->constants, value);
}

void remember_constants(mutation *m, LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        remember(m, LLVMGetOperand(instruction, i));
}

static uint64_t neighbour(mutation *m, unsigned bits) {
    uint64_t seen = g_array_index(m->constants, int64_t, rng_below(m->rng, m->constants->len));
    const uint64_t neighbours[] = {seen,      seen,      seen + 1,    seen - 1,
                                   seen + 1,  seen - 1,  ~seen,       -seen,
                                   seen << 1, seen >> 1, bits - seen, UINT64_C(1) << seen % 64};
    return RNG_PICK(m->rng, neighbours);
}

// Where machine types end, or anywhere.
static unsigned random_bit(mutation *m, unsigned bits) {
    static const unsigned edges[] = {7, 8, 15, 16, 31, 32, 63, 64};
    unsigned edge = RNG_PICK(m->rng, edges);
    return edge < bits && rng_percent(m->rng, 40) ? edge : rng_below(m->rng, bits);
}

static LLVMValueRef random_bits(mutation *m, LLVMTypeRef type, bool repeat_a_byte) {
    uint64_t words[WORDS], repeated = rng_below(m->rng, 256) * UINT64_C(0x0101010101010101);
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = repeat_a_byte ? repeated : rng_next(m->rng);
    unsigned bits = ir_lane_bits(type);
    if (bits % 64)
        words[bits / 64] &= (UINT64_C(1) << bits % 64) - 1;
    return ir_constant_from_bits(type, words);
}

static LLVMValueRef boundary_integer(mutation *m, LLVMTypeRef type) {
    unsigned bits = ir_lane_bits(type), bit = random_bit(m, bits);
    switch (rng_below(m->rng, 8)) {
    case 0:
    case 1:
        return mask_constant(type, bits - 1, bits);
    case 2:
        return mask_constant(type, 0, bits - 1);
    case 3:
    case 4:
        return mask_constant(type, bit, bit + 1);
    case 5:
        return mask_constant(type, 0, bit);
    case 6:
        return mask_constant(type, bit, bits);
    default:
        return mask_constant(type, bit, rng_between(m->rng, bit + 1, bits));
    }
}

static LLVMValueRef random_integer(mutation *m, LLVMTypeRef type) {
    unsigned bits = ir_lane_bits(type), roll = rng_below(m->rng, 100);
    if (roll < 15 || bits > MAX_LANE_BITS)
        return int_constant(type, (int)rng_below(m->rng, 3) - 1);
    if (roll < 35 && m->constants->len > 0)
        return int_constant(type, (int64_t)neighbour(m, bits));
    if (roll < 52)
        return int_constant(type, (int)rng_below(m->rng, 26) - 8);
    if (roll < 55)
        return int_constant(type, bits - rng_below(m->rng, 2));
    if (roll < 68)
        return random_bits(m, type, roll < 58);
    LLVMValueRef boundary = boundary_integer(m, type);
    if (roll < 92)
        return boundary;
    return LLVMConstAdd(boundary, int_constant(type, (int)rng_below(m->rng, 5) - 2));
}

static LLVMValueRef random_float(mutation *m, LLVMTypeRef type) {
    static const double plain[] = {0, 0, 1, 1, 0.5, 2, 1.5, 2.5, 0.1, 3, 0.49999997, INFINITY};
    // Where integer types, significands and exponents end.
    static const int exponents[] = {7,  8,  10, 11,  15,   16,  23,  24,   31,   32,    52,
                                    53, 63, 64, 127, 1023, -14, -24, -126, -149, -1022, -1074};
    double value;
    switch (rng_below(m->rng, 5)) {
    case 0:
    case 1:
        value = RNG_PICK(m->rng, plain);
        break;
    case 2:
        value = ldexp(1, RNG_PICK(m->rng, exponents));
        value += value > 1 ? (int)rng_below(m->rng, 3) - 1 : 0;
        break;
    case 3:
        value = rng_below(m->rng, 1200) / 4.0;
        break;
    default:
        value = (double)(rng_next(m->rng) >> 11);
        value = ldexp(value, (int)rng_below(m->rng, 24) - 62);
    }
    return LLVMConstReal(type, rng_percent(m->rng, 35) ? -value : value);
}

// A splat, a splat with exceptions, or all different.
static unsigned draw_variety(mutation *m) {
    static const unsigned percents[] = {0, 0, 20, 100, 100};
    return RNG_PICK(m->rng, percents);
}

static LLVMValueRef random_elements(mutation *m, LLVMTypeRef type) {
    unsigned count = ir_element_count(type), variety = ir_is_vector(type) ? draw_variety(m) : 100;
    g_autofree LLVMValueRef *elements = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        bool differs = i == 0 || rng_percent(m->rng, variety);
        elements[i] = differs ? random_constant(m, ir_element_type(type, i)) : elements[0];
    }
    if (ir_is_vector(type))
        return LLVMConstVector(elements, count);
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMConstArray2(LLVMGetElementType(type), elements, count);
    return LLVMConstNamedStruct(type, elements, count);
}

LLVMValueRef random_constant(mutation *m, LLVMTypeRef type) {
    uint64_t count = ir_element_count(type);
    if (count > 0 && count <= 256)
        return random_elements(m, type);
    if (ir_is_float(type))
        return random_float(m, type);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return LLVMConstNull(type);
    LLVMValueRef constant = random_integer(m, type);
    remember(m, constant);
    return constant;
}

LLVMValueRef random_constant_within(mutation *m, LLVMTypeRef type, int low, int high) {
    LLVMValueRef lanes[MAX_LANES];
    unsigned variety = draw_variety(m);
    for (unsigned i = 0; i < ir_lane_count(type); i++) {
        const int choices[] = {low, high, MIN(low + 1, high), low + (high - low + 1) / 2};
        int value = rng_percent(m->rng, 35) ? RNG_PICK(m->rng, choices)
                                            : low + (int)rng_below(m->rng, high - low + 1);
        bool differs = i == 0 || rng_percent(m->rng, variety);
        lanes[i] = differs ? int_constant(ir_scalar_type(type), value) : lanes[0];
    }
    remember(m, lanes[0]);
    return ir_is_vector(type) ? LLVMConstVector(lanes, ir_lane_count(type)) : lanes[0];
}

LLVMValueRef constant_near(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef first = first_value(m, value);
    if (!first || !was_defined(m, value))
        return random_constant(m, type);
    if (!is_integral(type) || ir_lane_bits(type) > 64 || rng_percent(m->rng, 40))
        return first;
    const struct value_facts *facts = facts_of(m, value);
    const uint64_t ends[] = {facts->unsigned_min, facts->unsigned_max, facts->signed_min,
                             facts->signed_max};
    uint64_t end = RNG_PICK(m->rng, ends);
    return int_constant(type, (int64_t)(end + rng_below(m->rng, 3) - 1));
}
