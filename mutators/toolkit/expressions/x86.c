// LLVM folds an x86 intrinsic by what it knows of the operands' bits and by which bits of the
// result are used. So operands come constant, partly constant, bounded or from other intrinsics,
// and results are shuffled, narrowed and masked.
#include "mutators/toolkit/expressions/x86.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/toolkit.h"
#include "oracles/x86/intrinsics.h"

enum { MAX_OPERANDS = 3, SEARCHES = 12 };

// What an operand is for.
enum role { DATA, COUNT, INDICES, SIGNS, FIELD, CARRY };

struct call {
    const struct x86_intrinsic *intrinsic;
    LLVMValueRef function;
    LLVMValueRef operands[MAX_OPERANDS];
};

static LLVMValueRef build_chain(mutation *m, LLVMTypeRef type, unsigned depth);

static LLVMTypeRef as_integers(const mutation *m, LLVMTypeRef type) {
    return shaped_like(type, int_type(m, ir_lane_bits(type)));
}

static LLVMValueRef reinterpret(mutation *m, LLVMValueRef value, LLVMTypeRef type) {
    LLVMTypeRef from = LLVMTypeOf(value);
    if (total_bits(from) != total_bits(type) || ir_lane_bits(type) == 80)
        return convert_number(m, value, type);
    // A computed NaN has unfixed bits, but most values are none.
    if (from != type && rng_percent(m->rng, 30))
        value = without_nans(m, value);
    return LLVMBuildBitCast(m->builder, value, type, "");
}

// The same vector register, at times in integer lanes of another width.
static LLVMTypeRef any_view(mutation *m, LLVMTypeRef type, unsigned percent) {
    if (!ir_is_vector(type) || !rng_percent(m->rng, percent))
        return type;
    unsigned bits = 8U << rng_below(m->rng, 4);
    return LLVMVectorType(int_type(m, bits), total_bits(type) / bits);
}

static LLVMValueRef shuffled(mutation *m, LLVMValueRef first, LLVMValueRef second) {
    LLVMTypeRef view = any_view(m, LLVMTypeOf(first), 30);
    int mask[MAX_LANES];
    random_mask(m, mask, ir_lane_count(view), ir_lane_count(view));
    first = reinterpret(m, first, view);
    return build_shuffle(m, first, second ? reinterpret(m, second, view) : first, mask,
                         ir_lane_count(view));
}

// Some lanes, or some bits of a scalar, are those of the constant.
static LLVMValueRef partly_constant(mutation *m, LLVMValueRef value, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!ir_is_vector(type))
        return operate_on(m, BITWISE, value);
    unsigned lanes = ir_lane_count(type), run = 1U << rng_below(m->rng, g_bit_nth_msf(lanes, -1));
    uint64_t choices =
        rng_percent(m->rng, 50) ? 0x55555555U << rng_below(m->rng, 2) : rng_next(m->rng);
    int mask[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = (int)(choices >> i / run & 1 ? lanes + i : i);
    return build_shuffle(m, value, constant, mask, lanes);
}

// Integers with known leading zeros or copies of the sign, about as many as a pack needs.
static LLVMValueRef bounded(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = ir_lane_bits(type);
    unsigned kept = rng_percent(m->rng, 60) ? bits / 2 - 1 + rng_below(m->rng, 3)
                                            : rng_between(m->rng, 1, bits - 1);
    switch (rng_below(m->rng, 5)) {
    case 0:
        return LLVMBuildAnd(m->builder, value, mask_constant(type, 0, kept), "");
    case 1:
        return LLVMBuildLShr(m->builder, value, int_constant(type, bits - kept), "");
    case 2:
        return LLVMBuildAShr(m->builder, value, int_constant(type, bits - kept), "");
    case 3:
        return operate_on(m, BITWISE | SHIFTS | EXTREMA, value);
    default:
        value = variable_value(m, shaped_like(type, int_type(m, bits / 2)));
        return LLVMBuildIntCast2(m->builder, value, type, rng_percent(m->rng, 50), "");
    }
}

// Each lane is all ones or all zeros.
static LLVMValueRef lane_mask(mutation *m, LLVMTypeRef type) {
    LLVMTypeRef view = as_integers(m, any_view(m, type, 25));
    LLVMValueRef test = rng_percent(m->rng, 70) ? compare_with_any(m, variable_value(m, view))
                                                : build_test(m, view, 0);
    LLVMValueRef mask = LLVMBuildSExt(m->builder, test, view, "");
    if (rng_percent(m->rng, 20))
        mask = operate_on(m, BITWISE | SHIFTS, mask);
    return reinterpret(m, mask, type);
}

// Only lanes that differ show that one went to the wrong place.
static LLVMValueRef varied_constant(mutation *m, LLVMTypeRef type) {
    LLVMValueRef lanes[MAX_LANES];
    for (unsigned i = 0; i < ir_lane_count(type); i++)
        lanes[i] = random_constant(m, ir_scalar_type(type));
    return ir_is_vector(type) ? LLVMConstVector(lanes, ir_lane_count(type)) : lanes[0];
}

static LLVMValueRef data(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 4)
        return rng_percent(m->rng, 60) ? LLVMConstNull(type) : LLVMConstAllOnes(type);
    if (roll < 18)
        return random_constant(m, type);
    if (roll < 24)
        return lane_mask(m, type);
    LLVMValueRef value = depth > 0 && rng_percent(m->rng, 35) ? build_chain(m, type, depth - 1)
                         : rng_percent(m->rng, 35) ? opaque_constant(m, varied_constant(m, type))
                                                   : build_operand(m, type, depth / 2);
    if (roll < 32)
        return partly_constant(m, value, random_constant(m, type));
    if (roll < 44 && ir_is_vector(type))
        return reinterpret(
            m, shuffled(m, value, rng_percent(m->rng, 50) ? any_value(m, type) : NULL), type);
    if (roll < 62 && is_integral(type))
        return reinterpret(m, bounded(m, reinterpret(m, value, any_view(m, type, 20))), type);
    if (is_floating(type))
        return roll < 54 ? LLVMBuildFNeg(m->builder, value, "") : value;
    return roll < 66 ? LLVMBuildNot(m->builder, value, "") : value;
}

// Mostly up to a little past `bits`. A count in a vector is its low 64 bits, unless each lane has
// one.
static LLVMValueRef count(mutation *m, LLVMTypeRef type, unsigned bits, bool is_shared) {
    LLVMTypeRef view = is_shared && ir_is_vector(type) && rng_percent(m->rng, 75)
                           ? LLVMVectorType(int_type(m, 64), 2)
                           : type;
    int high = (int)(rng_percent(m->rng, 70) ? bits - 1 : bits + 2);
    LLVMValueRef value = random_constant_within(m, view, 0, high);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 10 && ir_is_vector(type)) {
        value = any_value(m, view);
    } else if (roll < 20) {
        value = opaque_constant(m, value);
    } else if (roll < 50) {
        LLVMValueRef mask = int_constant(view, (bits << rng_below(m->rng, 2)) - 1);
        LLVMValueRef masked = LLVMBuildAnd(m->builder, variable_value(m, view), mask, "");
        value = roll < 28 && ir_is_vector(type) ? partly_constant(m, masked, value) : masked;
    }
    if (view == type && is_shared && ir_is_vector(type) && rng_percent(m->rng, 70)) {
        int mask[MAX_LANES];
        for (unsigned i = 0; i < ir_lane_count(type); i++)
            mask[i] = (int)(i == 0 || i * ir_lane_bits(type) >= 64 ? i : ir_lane_count(type));
        value = build_shuffle(m, value, LLVMConstNull(type), mask, ir_lane_count(type));
    }
    return reinterpret(m, value, type);
}

// A pattern of random_mask. What would be the second vector gives bits that are ignored, or that
// clear a byte.
static LLVMValueRef indices(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned lanes = ir_lane_count(type), roll = rng_below(m->rng, 100);
    if (roll < 25)
        return data(m, type, depth);
    int mask[MAX_LANES];
    random_mask(m, mask, lanes, lanes);
    LLVMValueRef elements[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        int index = ir_lane_bits(type) == 64 ? 2 * mask[i] : mask[i];
        elements[i] =
            int_constant(ir_scalar_type(type), mask[i] < (int)lanes ? index : index - 128);
    }
    LLVMValueRef constant = LLVMConstVector(elements, lanes);
    if (roll < 40)
        return partly_constant(m, variable_value(m, type), constant);
    if (roll < 50)
        return build_operation(m, random_operation(m, BITWISE, type),
                               (LLVMValueRef[]){data(m, type, 0), constant});
    return constant;
}

// A start in the low byte and a length in the next.
static LLVMValueRef field(mutation *m, LLVMTypeRef type) {
    LLVMValueRef start = count(m, type, ir_lane_bits(type), false);
    LLVMValueRef length = count(m, type, ir_lane_bits(type), false);
    length = LLVMBuildShl(m->builder, length, int_constant(type, 8), "");
    return LLVMBuildOr(m->builder, start, length, "");
}

static enum role role_of(enum x86_operation operation, unsigned position) {
    if (operation >= X86_SHIFT_LEFT && operation <= X86_SHIFT_EACH_SIGNED)
        return position == 1 ? COUNT : DATA;
    switch (operation) {
    case X86_SHUFFLE_BYTES:
    case X86_PERMUTE_WITHIN_HALVES:
    case X86_PERMUTE:
        return position == 1 ? INDICES : DATA;
    case X86_BLEND:
        return position == 2 ? SIGNS : DATA;
    case X86_MASKED_LOAD:
    case X86_MASKED_STORE:
        return position == 1 ? SIGNS : DATA;
    case X86_GATHER_SIGNS:
    case X86_TEST_NONE:
    case X86_TEST_ALL:
    case X86_TEST_SOME:
        return SIGNS;
    case X86_EXTRACT_FIELD:
    case X86_ZERO_HIGH_BITS:
        return position == 1 ? FIELD : DATA;
    case X86_ADD_WITH_CARRY:
    case X86_SUBTRACT_WITH_BORROW:
        return position == 0 ? CARRY : DATA;
    default:
        return DATA;
    }
}

static LLVMValueRef operand_for(mutation *m, const struct call *call, unsigned position,
                                unsigned depth) {
    const struct x86_intrinsic *intrinsic = call->intrinsic;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(call->function, position));
    if (intrinsic->immediate_limit && position == LLVMCountParams(call->function) - 1)
        return int_constant(type, rng_below(m->rng, intrinsic->immediate_limit));
    if (!is_number(type)) {
        LLVMTypeRef lanes = LLVMTypeOf(LLVMGetParam(call->function, 1));
        return new_global(m, "lanes", varied_constant(m, lanes));
    }
    LLVMValueRef first = call->operands[0];
    switch (role_of(intrinsic->operation, position)) {
    case COUNT:
        return count(m, type, ir_lane_bits(LLVMTypeOf(first)),
                     intrinsic->operation < X86_SHIFT_EACH_LEFT);
    case INDICES:
        return indices(m, type, depth);
    case FIELD:
        return rng_percent(m->rng, 80) ? field(m, type) : data(m, type, depth);
    case CARRY:
        return rng_percent(m->rng, 40) ? random_constant_within(m, type, -1, 2)
                                       : convert_number(m, any_condition(m), type);
    case SIGNS:
        if (rng_percent(m->rng, 45))
            return lane_mask(m, type);
        break;
    case DATA:
        break;
    }
    bool repeats = position > 0 && LLVMTypeOf(first) == type && rng_percent(m->rng, 15);
    return repeats ? first : data(m, type, depth);
}

// Passes the carry on to more such calls, then mixes it with the sums.
static LLVMValueRef carry_chain(mutation *m, struct call call, LLVMValueRef pair) {
    LLVMValueRef sum = offer(m, LLVMBuildExtractValue(m->builder, pair, 1, ""));
    LLVMTypeRef type = LLVMTypeOf(sum);
    LLVMValueRef other = call.operands[0] = LLVMBuildExtractValue(m->builder, pair, 0, "");
    if (rng_percent(m->rng, 55)) {
        call.operands[1] = any_value(m, type);
        call.operands[2] = rng_percent(m->rng, 30) ? LLVMConstNull(type) : any_value(m, type);
        other = carry_chain(m, call, ir_build_call(m->builder, call.function, call.operands, 3));
    }
    if (rng_percent(m->rng, 25))
        return other;
    return build_operation(m, random_operation(m, ARITHMETIC | BITWISE, type),
                           (LLVMValueRef[]){sum, convert_number(m, other, type)});
}

static LLVMValueRef emit(mutation *m, struct call call) {
    LLVMValueRef value =
        ir_build_call(m->builder, call.function, call.operands, LLVMCountParams(call.function));
    if (call.intrinsic->operation == X86_MASKED_STORE)
        return LLVMBuildLoad2(m->builder, LLVMTypeOf(call.operands[2]), call.operands[0], "");
    return ir_is_aggregate(LLVMTypeOf(value)) ? carry_chain(m, call, value) : value;
}

// Operations are drawn, not intrinsics. Those that LLVM merges with shuffles have the most folds.
static const struct x86_intrinsic *random_intrinsic(mutation *m) {
    static const enum x86_operation like_shuffles[] = {
        X86_PACK_SIGNED, X86_PACK_UNSIGNED, X86_ADD_PAIRS,     X86_SUBTRACT_PAIRS,
        X86_SHIFT_LEFT,  X86_SHIFT_RIGHT,   X86_SHUFFLE_BYTES, X86_PERMUTE_WITHIN_HALVES,
        X86_PERMUTE,     X86_BLEND,         X86_INSERT_FLOAT,
    };
    unsigned total;
    const struct x86_intrinsic *all = x86_intrinsics(&total), *picked = NULL;
    while (!picked) {
        enum x86_operation operation = rng_percent(m->rng, 35)
                                           ? RNG_PICK(m->rng, like_shuffles)
                                           : rng_below(m->rng, X86_OPERATION_COUNT);
        for (unsigned i = 0, seen = 0; i < total; i++) {
            if (all[i].operation == operation && rng_below(m->rng, ++seen) == 0)
                picked = &all[i];
        }
    }
    return picked;
}

// A case keeps to few intrinsics, so that they meet themselves, and often to older processors.
static bool suits(mutation *m, const struct x86_intrinsic *intrinsic, LLVMTypeRef wanted) {
    LLVMTypeRef result =
        LLVMGetReturnType(LLVMIntrinsicGetType(m->context, intrinsic->id, NULL, 0));
    if (ir_is_vector(wanted) && (!is_number(result) || total_bits(result) != total_bits(wanted)))
        return false;
    return swarm_allows(m, intrinsic->name, 50) && swarm_allows(m, intrinsic->feature, 70);
}

static struct call plan_call(mutation *m, LLVMTypeRef wanted, unsigned depth) {
    struct call call = {.intrinsic = random_intrinsic(m)};
    for (unsigned i = 0; i < SEARCHES && !suits(m, call.intrinsic, wanted); i++)
        call.intrinsic = random_intrinsic(m);
    call.function = LLVMGetIntrinsicDeclaration(m->module, call.intrinsic->id, NULL, 0);
    for (unsigned i = 0; i < LLVMCountParams(call.function); i++)
        call.operands[i] = operand_for(m, &call, i, depth);
    return call;
}

static LLVMValueRef build_chain(mutation *m, LLVMTypeRef type, unsigned depth) {
    return reinterpret(m, offer(m, emit(m, plan_call(m, type, depth))), type);
}

// The same intrinsic on partly other operands, so that what joins the two can move through them.
static LLVMValueRef with_twin(mutation *m, struct call call, LLVMValueRef value) {
    for (unsigned i = 0; i < LLVMCountParams(call.function); i++) {
        if (rng_percent(m->rng, role_of(call.intrinsic->operation, i) == DATA ? 65 : 35))
            call.operands[i] = operand_for(m, &call, i, 0);
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef twin = convert_number(m, emit(m, call), type);
    unsigned roll = ir_is_vector(type) ? rng_below(m->rng, 100) : 0;
    if (roll < 30)
        return build_operation(m, random_operation(m, BINARY & ~DIVISIONS, type),
                               (LLVMValueRef[]){value, twin});
    if (roll < 70 || total_bits(type) > 256)
        return shuffled(m, value, twin);
    int mask[MAX_LANES];
    for (unsigned i = 0; i < 2 * ir_lane_count(type); i++)
        mask[i] = (int)i;
    return build_shuffle(m, value, twin, mask, 2 * ir_lane_count(type));
}

// Asks for only some lanes or bits of a value, or asks what its range would answer.
static LLVMValueRef use_in_part(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned roll = rng_below(m->rng, 100);
    if (ir_is_vector(type) && (roll < 40 || is_floating(type)))
        return shuffled(m, value, rng_percent(m->rng, 40) ? any_value(m, type) : NULL);
    if (!is_integral(type) || ir_lane_bits(type) < 8)
        return value;
    if (roll < 55) {
        LLVMValueRef narrow = LLVMBuildTrunc(
            m->builder, value, shaped_like(type, int_type(m, ir_lane_bits(type) / 2)), "");
        return LLVMBuildIntCast2(m->builder, narrow, type, rng_percent(m->rng, 50), "");
    }
    if (roll < 70)
        return LLVMBuildSExt(m->builder, compare_with_any(m, value), type, "");
    return operate_on(m, BITWISE | SHIFTS | EXTREMA | ARITHMETIC, value);
}

LLVMValueRef build_x86_expression(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (!swarm_allows(m, "x86-intrinsics", 15))
        return NULL;
    struct call call = plan_call(m, type, MIN(depth, 1) + rng_below(m->rng, 2));
    LLVMValueRef value = offer(m, emit(m, call));
    if (rng_percent(m->rng, 25))
        value = with_twin(m, call, value);
    for (unsigned i = rng_below(m->rng, 3); i > 0; i--)
        value = use_in_part(m, value);
    // Converting to a smaller type would hide most of a wrong result.
    if (total_bits(LLVMTypeOf(value)) > total_bits(type) && rng_percent(m->rng, 60))
        observe(m, value);
    return reinterpret(m, offer(m, value), type);
}
