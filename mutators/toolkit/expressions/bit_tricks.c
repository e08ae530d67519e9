#include "mutators/toolkit/expressions/bit_tricks.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

struct trick {
    mutation *m;
    LLVMTypeRef type;
    unsigned bits, fault_percent;
};

static bool faulty(const struct trick *it) {
    return rng_percent(it->m->rng, it->fault_percent);
}

static LLVMValueRef apply(const struct trick *it, const char *name, LLVMValueRef left,
                          LLVMValueRef right) {
    mutation *m = it->m;
    const struct operation *operation = operation_named(name);
    if (faulty(it))
        operation = random_operation(m, operation->group, it->type);
    if (LLVMIsConstant(right) && faulty(it)) {
        unsigned bit = rng_percent(m->rng, 50) ? 0 : rng_below(m->rng, it->bits);
        right = LLVMBuildXor(m->builder, right, mask_constant(it->type, bit, bit + 1), "");
    }
    bool commutes = operation->group & (ARITHMETIC | BITWISE) && operation->opcode != LLVMSub;
    bool swaps = commutes && !LLVMIsConstant(right) && rng_percent(m->rng, 30);
    return build_operation(m, operation,
                           (LLVMValueRef[]){swaps ? right : left, swaps ? left : right});
}

static LLVMValueRef shift(const struct trick *it, LLVMValueRef value, int left_by) {
    if (left_by == 0)
        return value;
    return apply(it, left_by > 0 ? "shl" : "lshr", value, int_constant(it->type, ABS(left_by)));
}

// `ones` low bits in every `period`.
static LLVMValueRef stripes(const struct trick *it, unsigned ones, unsigned period) {
    LLVMValueRef mask = LLVMConstNull(it->type);
    for (unsigned low = 0; low < it->bits; low += period)
        mask = LLVMBuildOr(it->m->builder, mask, mask_constant(it->type, low, low + ones), "");
    return mask;
}

static LLVMValueRef low_halves(const struct trick *it, LLVMValueRef value, unsigned width) {
    return apply(it, "and", value, stripes(it, width, 2 * width));
}

static LLVMValueRef high_halves(const struct trick *it, LLVMValueRef value, unsigned width) {
    value = shift(it, value, -(int)width);
    return 2 * width >= it->bits ? value : low_halves(it, value, width);
}

static LLVMValueRef population_count(const struct trick *it, LLVMValueRef x) {
    struct rng *rng = it->m->rng;
    bool is_plain = rng_percent(rng, 25), multiplies = !is_plain && rng_percent(rng, 70);
    for (unsigned width = 1; width < (multiplies ? 8 : it->bits); width *= 2) {
        if (is_plain || width == 2) {
            LLVMValueRef low = low_halves(it, x, width);
            x = apply(it, "add", low, high_halves(it, x, width));
        } else if (width == 1) {
            x = apply(it, "sub", x, high_halves(it, x, 1));
        } else {
            x = apply(it, "add", x, shift(it, x, -(int)width));
            x = width == 4 ? low_halves(it, x, 4) : x;
        }
    }
    if (multiplies)
        return shift(it, apply(it, "mul", x, stripes(it, 1, 8)), 8 - (int)it->bits);
    return is_plain ? x : apply(it, "and", x, int_constant(it->type, 2 * it->bits - 1));
}

// Exchanges neighbouring groups of each width, down to bytes, nibbles or bits.
static LLVMValueRef reversal_by_halves(const struct trick *it, LLVMValueRef x) {
    static const unsigned units[] = {1, 1, 4, 8, 8};
    unsigned unit = RNG_PICK(it->m->rng, units);
    unit = MIN(unit, it->bits / 2);
    for (unsigned width = unit; width < it->bits; width *= 2) {
        if (faulty(it))
            continue;
        LLVMValueRef raised = shift(it, low_halves(it, x, width), (int)width);
        x = apply(it, "or", raised, high_halves(it, x, width));
    }
    return x;
}

// Moves each of up to eight groups to the mirrored place, in the whole or in each half.
static LLVMValueRef reversal_by_groups(const struct trick *it, LLVMValueRef x) {
    struct rng *rng = it->m->rng;
    unsigned width = it->bits == 8 ? 1 : it->bits <= 64 ? 8 : it->bits / 8;
    unsigned count = it->bits / width,
             span = count % 4 == 0 && rng_percent(rng, 25) ? count / 2 : count;
    bool masks_first = rng_percent(rng, 50), has_gaps = rng_percent(rng, 25);
    LLVMValueRef whole = NULL;
    for (unsigned from = 0; from < count; from++) {
        if (whole && has_gaps && rng_percent(rng, 40))
            continue;
        unsigned to = from / span * span + span - 1 - from % span, kept = masks_first ? from : to;
        LLVMValueRef mask = mask_constant(it->type, kept * width, (kept + 1) * width);
        int distance = ((int)to - (int)from) * (int)width;
        LLVMValueRef part = masks_first ? shift(it, apply(it, "and", x, mask), distance)
                                        : apply(it, "and", shift(it, x, distance), mask);
        whole = whole ? apply(it, "or", whole, part) : part;
    }
    return whole;
}

static LLVMValueRef sum_of(const struct trick *it, LLVMValueRef first, LLVMValueRef second,
                           LLVMValueRef third) {
    return apply(it, "add", apply(it, "add", first, second), third);
}

// The upper half of a product, from the products of halves.
static LLVMValueRef high_product(const struct trick *it, LLVMValueRef x) {
    mutation *m = it->m;
    unsigned half = it->bits / 2;
    LLVMValueRef y = variable_value(m, it->type);
    LLVMValueRef x_low = low_halves(it, x, half), x_high = high_halves(it, x, half);
    LLVMValueRef y_low = low_halves(it, y, half), y_high = high_halves(it, y, half);
    LLVMValueRef top = apply(it, "mul", x_high, y_high), first = apply(it, "mul", x_high, y_low);
    LLVMValueRef second = apply(it, "mul", x_low, y_high);
    LLVMValueRef bottom = high_halves(it, apply(it, "mul", x_low, y_low), half), middle, carried;
    switch (rng_below(m->rng, 3)) {
    case 0:
        middle = sum_of(it, first, second, bottom);
        carried =
            LLVMBuildSelect(m->builder, apply(it, "ult", middle, first),
                            mask_constant(it->type, half, half + 1), LLVMConstNull(it->type), "");
        break;
    case 1:
        carried = apply(it, "add", first, bottom);
        middle = apply(it, "add", low_halves(it, carried, half), second);
        carried = high_halves(it, carried, half);
        break;
    default:
        middle = low_halves(it, first, half);
        middle = sum_of(it, bottom, middle, low_halves(it, second, half));
        top = apply(it, "add", top, high_halves(it, first, half));
        carried = high_halves(it, second, half);
    }
    return sum_of(it, top, carried, high_halves(it, middle, half));
}

// Gives the wrapped result, and sets whether it wrapped.
static LLVMValueRef carrying_step(const struct trick *it, bool adds, bool by_intrinsic,
                                  LLVMValueRef left, LLVMValueRef right, LLVMValueRef *wraps) {
    mutation *m = it->m;
    adds ^= faulty(it);
    if (by_intrinsic) {
        const char *name = adds ? "llvm.uadd.with.overflow" : "llvm.usub.with.overflow";
        LLVMValueRef pair = call_overloaded(m, name, (LLVMValueRef[]){left, right}, 2);
        *wraps = LLVMBuildExtractValue(m->builder, pair, 1, "");
        return LLVMBuildExtractValue(m->builder, pair, 0, "");
    }
    LLVMValueRef result = apply(it, adds ? "add" : "sub", left, right);
    *wraps = adds ? apply(it, "ult", result, rng_percent(m->rng, 50) ? left : right)
                  : apply(it, "ult", left, right);
    return result;
}

// A sum or difference of numbers of several words. The words are folded into one.
static LLVMValueRef carry_chain(const struct trick *it, LLVMValueRef x) {
    static const char *const joins[] = {"or", "or", "xor", "add"};
    mutation *m = it->m;
    bool adds = rng_percent(m->rng, 55), by_intrinsic = rng_percent(m->rng, 55);
    LLVMValueRef wraps[2];
    LLVMValueRef folded = carrying_step(it, adds, by_intrinsic, x, any_value(m, it->type), wraps);
    LLVMValueRef carry = LLVMBuildZExt(m->builder, wraps[0], it->type, "");
    for (unsigned words = rng_between(m->rng, 1, 3); words > 0; words--) {
        LLVMValueRef word = variable_value(m, it->type);
        // Only all ones or a zero pass a carry on.
        LLVMValueRef other = rng_percent(m->rng, 25)
                                 ? int_constant(it->type, -(int)rng_below(m->rng, 2))
                                 : any_value(m, it->type);
        bool carry_first = rng_percent(m->rng, 25);
        word = carrying_step(it, adds, by_intrinsic, word, carry_first ? carry : other, &wraps[0]);
        word = carrying_step(it, adds, by_intrinsic, word, carry_first ? other : carry, &wraps[1]);
        folded = apply(it, "xor", folded, offer(m, word));
        if (rng_percent(m->rng, 60)) {
            carry = LLVMBuildZExt(m->builder,
                                  build_binary(m, RNG_PICK(m->rng, joins), wraps[0], wraps[1]),
                                  it->type, "");
            continue;
        }
        carry = LLVMBuildZExt(m->builder, wraps[0], it->type, "");
        carry = apply(it, RNG_PICK(m->rng, joins), carry,
                      LLVMBuildZExt(m->builder, wraps[1], it->type, ""));
    }
    return rng_percent(m->rng, 25) ? carry : apply(it, "add", folded, carry);
}

// Whether any, or all, of a few bits are set.
static LLVMValueRef joined_bits(const struct trick *it, LLVMValueRef x) {
    struct rng *rng = it->m->rng;
    const char *join = rng_percent(rng, 50) ? "or" : "and";
    LLVMValueRef whole = shift(it, x, -(int)rng_below(rng, it->bits));
    for (unsigned count = rng_between(rng, 1, 4); count > 0; count--)
        whole = apply(it, join, whole, shift(it, x, -(int)rng_below(rng, it->bits)));
    return apply(it, "and", whole, int_constant(it->type, 1));
}

// A de Bruijn sequence: its windows of `order` bits all differ. It takes a one wherever it can.
static uint64_t distinct_windows(unsigned order) {
    uint64_t sequence = 0, seen = 1;
    for (unsigned i = order; i < 1U << order; i++) {
        sequence = 2 * sequence + 1;
        sequence -= seen >> sequence % (1U << order) & 1;
        seen |= UINT64_C(1) << sequence % (1U << order);
    }
    return sequence;
}

// The position of the lowest or highest set bit, by a multiplication and a table.
static LLVMValueRef position_by_table(const struct trick *it, LLVMValueRef x) {
    mutation *m = it->m;
    unsigned bits = it->bits, order = g_bit_nth_msf(bits, -1);
    if (ir_is_vector(it->type) || bits > 64 || bits != 1U << order)
        return population_count(it, x);
    bool finds_highest = rng_percent(m->rng, 25);
    uint64_t factor = distinct_windows(order);
    LLVMTypeRef entry = int_type(m, 8U << rng_below(m->rng, 3)), i64 = int_type(m, 64);
    LLVMValueRef entries[64];
    for (unsigned i = 0; i < bits; i++)
        entries[i] = int_constant(entry, 0);
    for (unsigned i = 0; i < bits; i++) {
        uint64_t product = factor * (finds_highest ? (UINT64_C(2) << i) - 1 : UINT64_C(1) << i);
        entries[(product >> (bits - order)) % bits] = int_constant(entry, i);
    }
    if (rng_percent(m->rng, 4 * it->fault_percent))
        entries[rng_below(m->rng, bits)] = random_constant(m, entry);
    LLVMValueRef table = new_global(m, "positions", LLVMConstArray2(entry, entries, bits));
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMInternalLinkage);

    for (unsigned width = 1; finds_highest && width < bits; width *= 2)
        x = apply(it, "or", x, shift(it, x, -(int)width));
    if (!finds_highest)
        x = apply(it, "and", x, LLVMBuildNeg(m->builder, x, ""));
    x = apply(it, "mul", x, int_constant(it->type, (int64_t)factor));
    x = LLVMBuildLShr(m->builder, x, int_constant(it->type, bits - order), "");
    LLVMValueRef indices[] = {int_constant(i64, 0), LLVMBuildZExtOrBitCast(m->builder, x, i64, "")};
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(m->builder, LLVMGlobalGetValueType(table), table, indices, 2, "");
    return convert_number(m, LLVMBuildLoad2(m->builder, entry, address, ""), it->type);
}

LLVMValueRef build_bit_trick(mutation *m, LLVMTypeRef type, unsigned depth) {
    static LLVMValueRef (*const tricks[])(const struct trick *, LLVMValueRef) = {
        population_count, reversal_by_halves, reversal_by_groups, reversal_by_groups,
        high_product,     carry_chain,        carry_chain,        carry_chain,
        joined_bits,      position_by_table,
    };
    static const unsigned fault_percents[] = {0, 0, 2, 4, 8};
    if (!is_integral(type) || ir_lane_bits(type) % 8 != 0)
        return NULL;
    struct trick it = {m, type, ir_lane_bits(type), RNG_PICK(m->rng, fault_percents)};
    LLVMValueRef x = build_operand(m, type, depth);
    return RNG_PICK(m->rng, tricks)(&it, x);
}
