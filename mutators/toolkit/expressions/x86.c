// LLVM folds an x86 intrinsic by which bits of its result are used, so results are shuffled,
// narrowed and masked.
#include "mutators/toolkit/expressions/x86.h"

#include "mutators/toolkit/expressions/masks.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/x86_operands.h"
#include "mutators/toolkit/toolkit.h"

enum { SEARCHES = 12 };

// Passes the carry on to more such calls, then mixes it with the sums.
static LLVMValueRef carry_chain(mutation *m, struct x86_plan call, LLVMValueRef pair) {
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

// AVX-512's intrinsics mostly leave masking to a select, which the code generator merges again.
static LLVMValueRef emit(mutation *m, struct x86_plan call) {
    const unsigned count = LLVMCountParams(call.function);
    LLVMValueRef value = ir_build_call(m->builder, call.function, call.operands, count);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        return LLVMBuildLoad2(m->builder, LLVMGlobalGetValueType(call.buffer), call.buffer, "");
    if (ir_is_aggregate(type))
        return carry_chain(m, call, value);
    return call.intrinsic->is_avx512 && ir_is_vector(type) && rng_percent(m->rng, 40)
               ? under_mask(m, value, call.operands, count)
               : value;
}

// Operations are drawn, not intrinsics. Those that LLVM merges with shuffles or with plain logic
// have the most folds.
static const struct x86_intrinsic *random_intrinsic(mutation *m) {
    static const enum x86_operation much_folded[] = {
        X86_PACK_SIGNED,   X86_PACK_UNSIGNED, X86_ADD_PAIRS,     X86_SUBTRACT_PAIRS,
        X86_SHIFT_LEFT,    X86_SHIFT_RIGHT,   X86_SHUFFLE_BYTES, X86_PERMUTE_WITHIN_BLOCKS,
        X86_PERMUTE,       X86_BLEND,         X86_INSERT_FLOAT,  X86_PERMUTE_TWO,
        X86_TERNARY_LOGIC, X86_TERNARY_LOGIC,
    };
    const bool is_avx512 = uses_avx512(m) && rng_percent(m->rng, 80);
    unsigned total;
    const struct x86_intrinsic *all = x86_intrinsics(&total), *picked = NULL;
    while (!picked) {
        enum x86_operation operation = rng_percent(m->rng, 35)
                                           ? RNG_PICK(m->rng, much_folded)
                                           : rng_below(m->rng, X86_OPERATION_COUNT);
        for (unsigned i = 0, seen = 0; i < total; i++) {
            if (all[i].operation == operation && all[i].is_avx512 == is_avx512 &&
                rng_below(m->rng, ++seen) == 0)
                picked = &all[i];
        }
    }
    return picked;
}

// A case keeps to few intrinsics, so that they meet themselves, and often to older processors.
static bool suits(mutation *m, const struct x86_intrinsic *intrinsic, LLVMTypeRef wanted) {
    LLVMTypeRef result = LLVMGetReturnType(x86_function_type(m->context, intrinsic));
    if (ir_is_vector(wanted) && (!is_number(result) || total_bits(result) != total_bits(wanted)))
        return false;
    return swarm_allows(m, intrinsic->name, 50) && swarm_allows(m, intrinsic->features, 70);
}

static struct x86_plan plan_call(mutation *m, LLVMTypeRef wanted, unsigned depth) {
    struct x86_plan call = {.intrinsic = random_intrinsic(m)};
    for (unsigned i = 0; i < SEARCHES && !suits(m, call.intrinsic, wanted); i++)
        call.intrinsic = random_intrinsic(m);
    call.function = x86_declare(m->module, call.intrinsic);
    for (unsigned i = 0; i < LLVMCountParams(call.function); i++)
        draw_x86_operand(m, &call, i, depth);
    return call;
}

LLVMValueRef build_x86_chain(mutation *m, LLVMTypeRef type, unsigned depth) {
    return reinterpret(m, offer(m, emit(m, plan_call(m, type, depth))), type);
}

// The same intrinsic on partly other operands, so that what joins the two can move through them.
static LLVMValueRef with_twin(mutation *m, struct x86_plan call, LLVMValueRef value) {
    for (unsigned i = 0; i < LLVMCountParams(call.function); i++) {
        if (rng_percent(m->rng, call.intrinsic->roles[i] == X86_DATA ? 65 : 35))
            draw_x86_operand(m, &call, i, 0);
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef twin = convert_number(m, emit(m, call), type);
    unsigned roll = ir_is_vector(type) ? rng_below(m->rng, 100) : 0;
    if (roll < 30)
        return build_operation(m, random_operation(m, BINARY & ~DIVISIONS, type),
                               (LLVMValueRef[]){value, twin});
    if (roll < 70 || total_bits(type) > 256 || 2 * ir_lane_count(type) > MAX_LANES)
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
    if (!swarm_allows(m, "x86-intrinsics", uses_avx512(m) ? 30 : 15))
        return NULL;
    struct x86_plan call = plan_call(m, type, MIN(depth, 1) + rng_below(m->rng, 2));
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
