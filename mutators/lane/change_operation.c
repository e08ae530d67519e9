// Swaps an opcode, a predicate or an intrinsic for a relative.
#include "mutators/lane/edit.h"
#include "mutators/toolkit/expressions/operations.h"

static LLVMOpcode other_signedness(LLVMOpcode opcode) {
    static const LLVMOpcode pairs[] = {LLVMZExt,   LLVMSExt,   LLVMUIToFP,
                                       LLVMSIToFP, LLVMFPToUI, LLVMFPToSI};
    for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i] == opcode)
            return pairs[i ^ 1];
    return 0;
}

// `and` and `or` of conditions stop poison only in the form of a select.
static LLVMValueRef other_logical_form(mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = LLVMTypeOf(site);
    const LLVMOpcode opcode = ir_opcode(site);
    if ((opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMSelect) ||
        LLVMTypeOf(LLVMGetOperand(site, 0)) != type || ir_lane_bits(type) != 1)
        return NULL;
    LLVMValueRef first = LLVMGetOperand(site, 0), second = LLVMGetOperand(site, 1);
    if (opcode == LLVMAnd)
        return LLVMBuildSelect(m->builder, first, second, LLVMConstNull(type), "");
    if (opcode == LLVMOr)
        return LLVMBuildSelect(m->builder, first, LLVMConstAllOnes(type), second, "");
    return LLVMIsConstant(second) ? LLVMBuildOr(m->builder, first, LLVMGetOperand(site, 2), "")
                                  : LLVMBuildAnd(m->builder, first, second, "");
}

static LLVMValueRef relative_of(mutation *m, LLVMValueRef site) {
    const struct operation *old = operation_of(site);
    if (!old && ir_opcode(site) == LLVMICmp) // Of pointers.
        return LLVMBuildICmp(m->builder, rng_between(m->rng, LLVMIntEQ, LLVMIntSLE),
                             LLVMGetOperand(site, 0), LLVMGetOperand(site, 1), "");
    if (!old)
        return NULL;
    LLVMValueRef operands[MAX_ARITY] = {0};
    for (unsigned i = 0; i < old->arity; i++)
        operands[i] = LLVMGetOperand(site, i);
    const unsigned groups = old->group & BINARY && rng_percent(m->rng, 55) ? BINARY : old->group;
    const struct operation *picked = random_operation(m, groups, LLVMTypeOf(operands[0]));
    // The same one again sheds its fast-math flags, which nothing else can.
    return picked != old || LLVMCanValueUseFastMathFlags(site)
               ? build_unguarded(m, picked, operands)
               : NULL;
}

bool lane_change_operation(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    if (!is_number(LLVMTypeOf(site)) || !can_insert_before(site))
        return false;
    LLVMPositionBuilderBefore(m->builder, site);
    const LLVMOpcode cast = other_signedness(ir_opcode(site));
    LLVMValueRef changed =
        cast ? LLVMBuildCast(m->builder, cast, LLVMGetOperand(site, 0), LLVMTypeOf(site), "")
        : rng_percent(m->rng, 60) ? other_logical_form(m, site)
                                  : NULL;
    changed = changed ? changed : relative_of(m, site);
    if (!changed)
        return false;
    if (LLVMIsAInstruction(changed) && rng_percent(m->rng, 70))
        ir_set_flags(changed, ir_flags(site));
    LLVMReplaceAllUsesWith(site, changed);
    return true;
}
