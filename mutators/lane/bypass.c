// Gives the users of an instruction its operand instead, which drops a mask, a clamp or a freeze.
#include "mutators/lane/edit.h"

static bool is_variable(LLVMValueRef value) {
    return !LLVMIsConstant(value);
}

bool lane_bypass(lane_edit *edit, LLVMValueRef site) {
    const int index = pick_free_operand(edit, site, is_variable);
    if (index < 0 || LLVMIsAPHINode(site) || !LLVMGetFirstUse(site) || ir_is_musttail(site))
        return false;
    LLVMValueRef operand = LLVMGetOperand(site, index);
    if (LLVMTypeOf(operand) != LLVMTypeOf(site) || operand == site)
        return false;
    LLVMReplaceAllUsesWith(site, operand);
    return true;
}
