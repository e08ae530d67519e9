// Drops an assumption, a guard, a store or a call whose result nothing uses.
#include "mutators/lane/edit.h"

bool lane_drop_effect(lane_edit *edit, LLVMValueRef site) {
    const LLVMOpcode opcode = ir_opcode(site);
    if ((opcode != LLVMStore && opcode != LLVMCall) || LLVMGetFirstUse(site) ||
        !can_insert_before(LLVMGetNextInstruction(site)))
        return false;
    LLVMInstructionEraseFromParent(site);
    edit->erased = site;
    return true;
}
