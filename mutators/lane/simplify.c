#include "mutators/lane/simplify.h"

static bool is_used_number(LLVMValueRef site) {
    return is_number(LLVMTypeOf(site)) && LLVMGetFirstUse(site) && !ir_is_musttail(site) &&
           !LLVMIsATerminatorInst(site);
}

// The result is dropped, and a stub sees this value instead.
static bool observe_only(lane_edit *edit, LLVMValueRef site) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(edit->function));
    if (!is_used_number(site) || ir_opcode(end) != LLVMRet || !LLVMGetNumOperands(end) ||
        !is_free_operand(end, 0))
        return false;
    LLVMValueRef result = LLVMGetOperand(end, 0);
    if (result == site || !LLVMIsAInstruction(result) || !edit_after(edit, site))
        return false;
    LLVMSetOperand(end, 0, LLVMConstNull(LLVMTypeOf(result)));
    return build_stub_call(edit, "use", LLVMVoidTypeInContext(edit->m.context), site);
}

static bool keep_successor(lane_edit *edit, LLVMValueRef site, unsigned successor) {
    if (!ir_branch_condition(site))
        return false;
    ir_keep_successor(site, successor);
    ir_remove_unreachable_blocks(edit->function);
    return true;
}

static bool keep_operand(LLVMValueRef site, unsigned index) {
    if (!is_used_number(site) || index >= (unsigned)LLVMGetNumOperands(site))
        return false;
    LLVMValueRef operand = LLVMGetOperand(site, index);
    if (LLVMTypeOf(operand) != LLVMTypeOf(site) || LLVMIsConstant(operand) ||
        (LLVMIsAPHINode(site) && (LLVMCountIncoming(site) > 1 || operand == site)))
        return false;
    LLVMReplaceAllUsesWith(site, operand);
    LLVMInstructionEraseFromParent(site);
    return true;
}

static bool forget(lane_edit *edit, LLVMValueRef site) {
    if (!is_ordinary_type(LLVMTypeOf(site)) || LLVMIsATerminatorInst(site) ||
        ir_is_musttail(site) || ir_is_error_slot(site))
        return lane_drop_effect(edit, site);
    if (LLVMGetFirstUse(site))
        LLVMReplaceAllUsesWith(site, unknown_value(edit, LLVMTypeOf(site)));
    LLVMInstructionEraseFromParent(site);
    return true;
}

bool simplify_at(lane_edit *edit, LLVMValueRef site, unsigned kind) {
    const bool is_branch = ir_opcode(site) == LLVMBr;
    switch (kind) {
    case 0:
        return is_branch ? keep_successor(edit, site, 0) : forget(edit, site);
    case 1:
        return is_branch ? keep_successor(edit, site, 1) : observe_only(edit, site);
    case SIMPLIFICATIONS - 1:
        if (!(ir_flags(site) & ir_settable_flags(site)))
            return false;
        ir_set_flags(site, 0);
        return true;
    default:
        return keep_operand(site, kind - 2);
    }
}
