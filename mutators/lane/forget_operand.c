// Makes a value less known: a new parameter, a load or a call takes its place, in one use or all.
#include "mutators/lane/edit.h"

static LLVMValueRef opaque_value(lane_edit *edit, LLVMTypeRef type) {
    LLVMValueRef call =
        rng_percent(edit->m.rng, 40) ? build_stub_call(edit, "get", type, NULL) : NULL;
    return call ? call
                : LLVMBuildLoad2(edit->m.builder, type, some_value(edit, pointer_type(&edit->m)),
                                 "");
}

// Its other uses are what a transformation often needs to be of the same value.
static bool forget_everywhere(lane_edit *edit, LLVMValueRef site) {
    if (!is_ordinary_type(LLVMTypeOf(site)) || !LLVMGetFirstUse(site) || LLVMIsAAllocaInst(site) ||
        ir_is_musttail(site))
        return false;
    LLVMReplaceAllUsesWith(site, unknown_value(edit, LLVMTypeOf(site)));
    return true;
}

static void replace_constant(lane_edit *edit, LLVMValueRef constant, LLVMValueRef value) {
    FOR_EACH_BLOCK(block, edit->function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                if (LLVMGetOperand(instruction, i) == constant && is_free_operand(instruction, i))
                    LLVMSetOperand(instruction, i, value);
        }
    }
}

bool lane_forget_operand(lane_edit *edit, LLVMValueRef site) {
    if (rng_percent(edit->m.rng, 35) && forget_everywhere(edit, site))
        return true;
    const int index = pick_free_operand(edit, site, NULL);
    if (index < 0)
        return false;
    LLVMValueRef old = LLVMGetOperand(site, index);
    LLVMTypeRef type = LLVMTypeOf(old);
    if (LLVMIsConstant(old) && rng_percent(edit->m.rng, 30))
        replace_constant(edit, old, unknown_value(edit, type));
    else if (rng_percent(edit->m.rng, 15) && edit_before_operand(edit, site, index))
        set_operand(site, index, opaque_value(edit, type));
    else
        set_operand(site, index, unknown_value(edit, type));
    return true;
}
