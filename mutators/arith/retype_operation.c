// Does an operation in another type: wider, narrower, or in one lane of a vector.
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return operation_of(site);
}

static LLVMValueRef in_a_lane(mutation *m, LLVMValueRef site, const struct operation *operation) {
    LLVMTypeRef type = random_vector_of(m, LLVMTypeOf(LLVMGetOperand(site, 0)));
    LLVMValueRef lane = int_constant(int_type(m, 64), rng_below(m->rng, ir_lane_count(type)));
    LLVMValueRef operands[MAX_ARITY] = {0};
    for (unsigned i = 0; i < operation->arity; i++) {
        bool may_be_poison = operation->group != DIVISIONS && rng_percent(m->rng, 50);
        LLVMValueRef rest = may_be_poison ? LLVMGetPoison(type) : any_value(m, type);
        operands[i] = LLVMBuildInsertElement(m->builder, rest, LLVMGetOperand(site, i), lane, "");
    }
    return LLVMBuildExtractElement(m->builder, build_operation(m, operation, operands), lane, "");
}

static LLVMValueRef in_another_width(mutation *m, LLVMValueRef site,
                                     const struct operation *operation) {
    LLVMTypeRef old = LLVMTypeOf(LLVMGetOperand(site, 0));
    LLVMTypeRef type = rng_percent(m->rng, 70) ? wider_type(m, old) : narrower_type(m, old);
    if (type == old || !operation_suits(operation, type))
        return NULL;
    LLVMValueRef operands[MAX_ARITY] = {0};
    for (unsigned i = 0; i < operation->arity; i++)
        operands[i] = convert_number(m, LLVMGetOperand(site, i), type);
    return convert_number(m, build_operation(m, operation, operands), LLVMTypeOf(site));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    const struct operation *operation = operation_of(site);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(site, 0));
    bool fits_a_lane =
        !ir_is_vector(type) && ir_lane_bits(type) <= 64 && swarm_allows(m, "vector", 45);
    LLVMValueRef result = fits_a_lane && rng_percent(m->rng, 50)
                              ? in_a_lane(m, site, operation)
                              : in_another_width(m, site, operation);
    if (result)
        LLVMReplaceAllUsesWith(site, result);
    return result;
}

const struct mutator retype_operation_mutator = {applies, rewrite};
