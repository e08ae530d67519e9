// Swaps an operation for a relative, an extension for the other kind, or two operands.
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

static LLVMOpcode other_signedness(LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMZExt:
        return LLVMSExt;
    case LLVMSExt:
        return LLVMZExt;
    case LLVMUIToFP:
        return LLVMSIToFP;
    case LLVMSIToFP:
        return LLVMUIToFP;
    default:
        return 0;
    }
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    LLVMOpcode opcode = ir_opcode(site);
    return is_number(LLVMTypeOf(site)) &&
           (opcode == LLVMSelect || other_signedness(opcode) || operation_of(site));
}

static LLVMValueRef relative_of(mutation *m, LLVMValueRef site) {
    const struct operation *operation = operation_of(site);
    LLVMValueRef operands[MAX_ARITY] = {0};
    bool swaps = operation->arity > 1 && rng_percent(m->rng, 25);
    for (unsigned i = 0; i < operation->arity; i++)
        operands[i] = LLVMGetOperand(site, swaps && i < 2 ? 1 - i : i);
    unsigned groups =
        operation->group & BINARY && rng_percent(m->rng, 40) ? BINARY : operation->group;
    if (!swaps)
        operation = random_operation(m, groups, LLVMTypeOf(operands[0]));
    return build_operation(m, operation, operands);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef first = LLVMGetOperand(site, 0), changed;
    if (ir_opcode(site) == LLVMSelect)
        changed = LLVMBuildSelect(m->builder, first, LLVMGetOperand(site, 2),
                                  LLVMGetOperand(site, 1), "");
    else if (other_signedness(ir_opcode(site)))
        changed = LLVMBuildCast(m->builder, other_signedness(ir_opcode(site)), first,
                                LLVMTypeOf(site), "");
    else
        changed = relative_of(m, site);
    LLVMReplaceAllUsesWith(site, changed);
    return true;
}

const struct mutator change_operation_mutator = {applies, rewrite};
