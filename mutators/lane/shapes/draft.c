#include "mutators/lane/shapes/draft.h"

#include "ir/functions.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/gc/guards.h"
#include "mutators/toolkit/tidy.h"

enum { ATTRIBUTE_PERCENT = 12, DEREFERENCEABLE_PERCENT = 25, PROMISING_PERCENT = 12 };

static LLVMValueRef new_input(void *context, LLVMTypeRef type) {
    struct draft *draft = context;
    if (draft->input_count == MOST_INPUTS)
        return random_constant(draft->m, type);
    LLVMBuilderRef builder = draft->m->builder;
    LLVMBasicBlockRef here = LLVMGetInsertBlock(builder);
    ir_position_at_start(builder, LLVMGetEntryBasicBlock(draft->edit->function));
    LLVMValueRef input = LLVMBuildFreeze(builder, LLVMGetPoison(type), "");
    LLVMPositionBuilderAtEnd(builder, here);
    return draft->inputs[draft->input_count++] = input;
}

void draft_start(struct draft *draft, lane_edit *edit, const char *name, LLVMTypeRef type) {
    static const unsigned flag_percents[] = {0, 15, 40, 70, 100};
    static const unsigned constant_percents[] = {15, 40, 40, 70};
    static const unsigned reuse_percents[] = {10, 25, 45};
    mutation *m = &edit->m;
    *draft = (struct draft){
        edit, m, {rng_next(m->rng)}, type, .groups = COMPUTATIONS, .same_percent = 20};
    draft->narrow = narrower_type(m, type);
    draft->wide = wider_type(m, type);
    draft->flag_percent = RNG_PICK(m->rng, flag_percents);
    draft->constant_percent = RNG_PICK(m->rng, constant_percents);
    draft->reuse_percent = RNG_PICK(m->rng, reuse_percents);
    draft->deviation_percent = rng_percent(m->rng, 65) ? 6 : 35;
    draft->address_percent = 3;
    m->inputs = (struct input_source){new_input, draft};
    g_ptr_array_set_size(m->live, 0);
    g_array_set_size(m->constants, 0);
    edit->function = LLVMAddFunction(
        m->module, name, LLVMFunctionType(LLVMVoidTypeInContext(m->context), NULL, 0, false));
    LLVMPositionBuilderAtEnd(m->builder,
                             LLVMAppendBasicBlockInContext(m->context, edit->function, ""));
}

LLVMValueRef draft_input(struct draft *draft, LLVMTypeRef type, unsigned index) {
    for (unsigned i = 0; i < draft->input_count; i++)
        if (LLVMTypeOf(draft->inputs[i]) == type && index-- == 0)
            return draft->inputs[i];
    return new_input(draft, type);
}

static bool is_input(const struct draft *draft, LLVMValueRef value) {
    for (unsigned i = 0; i < draft->input_count; i++)
        if (draft->inputs[i] == value)
            return true;
    return false;
}

bool is_computed(const struct draft *draft, LLVMValueRef value) {
    return LLVMIsAInstruction(value) && !LLVMIsAPHINode(value) && !is_input(draft, value);
}

void note_if_repeatable(struct draft *draft, LLVMValueRef value) {
    if (!is_computed(draft, value))
        return;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!LLVMIsConstant(LLVMGetOperand(value, i)) && !is_input(draft, LLVMGetOperand(value, i)))
            return;
    draft->repeatable = value;
}

void draft_return_early(struct draft *draft) {
    LLVMValueRef end = LLVMBuildUnreachable(draft->m->builder);
    if (draft->return_count < MOST_RETURNS)
        draft->returns[draft->return_count++] = end;
}

static void build_return(LLVMBuilderRef builder, LLVMValueRef result) {
    result ? LLVMBuildRet(builder, result) : LLVMBuildRetVoid(builder);
}

static void remove_unused_code(const struct draft *draft) {
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(draft->edit->function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        for (LLVMValueRef it = LLVMGetLastInstruction(block), previous; it; it = previous) {
            previous = LLVMGetPreviousInstruction(it);
            if (!LLVMGetFirstUse(it) && is_pure(it) && !is_input(draft, it))
                LLVMInstructionEraseFromParent(it);
        }
    }
}

static void make_parameters(struct draft *draft, LLVMTypeRef result) {
    LLVMTypeRef types[MOST_INPUTS];
    int origins[MOST_INPUTS];
    unsigned count = 0;
    for (unsigned i = 0; i < draft->input_count; i++) {
        origins[count] = NEW_PARAMETER;
        types[count] = LLVMTypeOf(draft->inputs[i]);
        count += LLVMGetFirstUse(draft->inputs[i]) != NULL;
    }
    LLVMValueRef function = draft->edit->function = function_retype(
        draft->edit->function, LLVMFunctionType(result, types, count, false), origins);
    for (unsigned i = 0, position = 0; i < draft->input_count; i++) {
        if (LLVMGetFirstUse(draft->inputs[i]))
            LLVMReplaceAllUsesWith(draft->inputs[i], LLVMGetParam(function, position++));
        LLVMInstructionEraseFromParent(draft->inputs[i]);
    }
}

// A managed language has no poison to pass, and LLVM's known slips with it would hide the rest.
static void finish_guards(mutation *m, LLVMValueRef function) {
    const bool is_defined = rng_percent(m->rng, 85);
    for (unsigned i = 0; is_defined && i < LLVMCountParams(function); i++)
        ir_add_attribute(function, 1 + i, "noundef", 0);
    shape_guards(m, function, random_guard_form(m));
}

LLVMValueRef draft_finish(struct draft *draft, LLVMValueRef result) {
    mutation *m = draft->m;
    LLVMTypeRef type = result ? LLVMTypeOf(result) : LLVMVoidTypeInContext(m->context);
    build_return(m->builder, result);
    for (unsigned i = 0; i < draft->return_count; i++) {
        LLVMPositionBuilderBefore(m->builder, draft->returns[i]);
        build_return(m->builder, result ? LLVMConstNull(type) : NULL);
        LLVMInstructionEraseFromParent(draft->returns[i]);
    }
    if (!draft->keeps_unused)
        remove_unused_code(draft);
    make_parameters(draft, type);
    m->inputs = (struct input_source){0};
    if (draft->has_guards)
        finish_guards(m, draft->edit->function);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(draft->edit->function));
    while (rng_percent(m->rng, ATTRIBUTE_PERCENT))
        lane_change_attribute(draft->edit, end);
    if (rng_percent(m->rng, DEREFERENCEABLE_PERCENT))
        promise_dereferenceable(draft->edit);
    if (rng_percent(m->rng, PROMISING_PERCENT))
        lane_add_promises(draft->edit, end);
    return draft->edit->function;
}

LLVMValueRef with_promises(struct draft *draft, LLVMValueRef value) {
    struct rng *usual = draft->m->rng;
    if (!LLVMIsAInstruction(value) || !rng_percent(&draft->variation, draft->flag_percent))
        return value;
    draft->m->rng = &draft->variation;
    if (ir_opcode(value) == LLVMCall && rng_percent(&draft->variation, 20))
        change_call_promises(draft->edit, value);
    else if (!draw_flags(draft->edit, value) && !toggle_poison_argument(draft->edit, value) &&
             LLVMIsALoadInst(value))
        lane_change_metadata(draft->edit, value);
    draft->m->rng = usual;
    return value;
}
