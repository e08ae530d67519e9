// Gives a vector operation a mask and an explicit length. Its users get other lanes in place of
// those that are now poison.
#include "ir/predicated.h"
#include "mutators/toolkit/expressions/masks.h"
#include "mutators/toolkit/toolkit.h"
#include "support/words.h"

// LLVM expands only some of the intrinsics for x86-64, and fails on the others.
static const char lowered[] =
    "add sub mul *div *rem shl *shr and or xor fneg fadd fsub fmul *cmp *trunc *ext fpto* *itofp "
    "abs *min *max fabs sqrt fma fmuladd reduce.* load store";

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = ir_predicable_type(site);
    if (!type || !is_number(type) || !can_insert_before(site) ||
        is_checksum_function(ir_function_of(site)))
        return false;
    const bool accesses = LLVMIsALoadInst(site) || LLVMIsAStoreInst(site);
    return !accesses || (!LLVMGetVolatile(site) && ir_lane_bits(type) >= 8);
}

static LLVMValueRef random_length(mutation *m, unsigned lanes) {
    LLVMTypeRef type = int_type(m, 32);
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 50)
        return int_constant(type, roll < 30 ? lanes : rng_below(m->rng, lanes + 1));
    return LLVMBuildURem(m->builder, variable_value(m, type), int_constant(type, lanes + 1), "");
}

// As a plain mask, since x86-64 has no lowering of its own for llvm.vp.merge.
static LLVMValueRef enabled_lanes(mutation *m, LLVMValueRef mask, LLVMValueRef length) {
    const unsigned lanes = ir_lane_count(LLVMTypeOf(mask));
    LLVMValueRef indices[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        indices[i] = int_constant(LLVMTypeOf(length), i);
    LLVMValueRef steps = LLVMConstVector(indices, lanes);
    LLVMValueRef below =
        LLVMBuildICmp(m->builder, LLVMIntULT, steps, build_splat(m, length, LLVMTypeOf(steps)), "");
    return LLVMBuildAnd(m->builder, mask, below, "");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    const unsigned lanes = ir_lane_count(ir_predicable_type(site));
    LLVMValueRef mask = rng_percent(m->rng, 30)
                            ? LLVMConstAllOnes(LLVMVectorType(int_type(m, 1), lanes))
                            : build_mask(m, lanes, 1);
    LLVMValueRef length = random_length(m, lanes);
    LLVMValueRef value = ir_build_predicated(m->builder, site, mask, length);
    if (!value || !word_is_among(ir_predicated_form(ir_callee(value))->name, lowered))
        return false;
    if (ir_is_vector(LLVMTypeOf(value)))
        value = LLVMBuildSelect(m->builder, enabled_lanes(m, mask, length), value,
                                any_value(m, LLVMTypeOf(value)), "");
    if (LLVMIsAStoreInst(site))
        ir_erase(site);
    else
        LLVMReplaceAllUsesWith(site, value);
    return true;
}

const struct mutator add_predication_mutator = {applies, rewrite};
