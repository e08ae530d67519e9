// Swaps two operands of one type, or the successors of a branch.
#include "mutators/lane/edit.h"

bool lane_commute(lane_edit *edit, LLVMValueRef site) {
    if (ir_opcode(site) == LLVMBr && ir_branch_condition(site)) {
        LLVMBasicBlockRef first = LLVMGetSuccessor(site, 0);
        LLVMSetSuccessor(site, 0, LLVMGetSuccessor(site, 1));
        LLVMSetSuccessor(site, 1, first);
        return true;
    }
    const int one = pick_free_operand(edit, site, NULL), count = LLVMGetNumOperands(site);
    if (one < 0 || LLVMIsAPHINode(site))
        return false;
    LLVMValueRef value = LLVMGetOperand(site, one);
    for (int step = 1; step < count; step++) {
        const int other = (one + step) % count;
        LLVMValueRef partner = LLVMGetOperand(site, other);
        if (partner != value && LLVMTypeOf(partner) == LLVMTypeOf(value) &&
            is_free_operand(site, other)) {
            LLVMSetOperand(site, one, partner);
            LLVMSetOperand(site, other, value);
            return true;
        }
    }
    return false;
}
