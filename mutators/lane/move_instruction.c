// Moves an instruction up or down its block, as far as its operands and users allow.
#include "mutators/lane/edit.h"

static bool uses(LLVMValueRef user, LLVMValueRef value) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == value)
            return true;
    return false;
}

static bool is_movable(LLVMValueRef instruction) {
    return instruction && !LLVMIsATerminatorInst(instruction) && can_insert_before(instruction) &&
           can_insert_before(LLVMGetNextInstruction(instruction));
}

bool lane_move_instruction(lane_edit *edit, LLVMValueRef site) {
    if (!is_movable(site))
        return false;
    const bool up = rng_percent(edit->m.rng, 50);
    LLVMValueRef passed = site;
    for (unsigned steps = rng_between(edit->m.rng, 1, 6); steps > 0; steps--) {
        LLVMValueRef next = (up ? LLVMGetPreviousInstruction : LLVMGetNextInstruction)(passed);
        if (!is_movable(next) || uses(site, next) || uses(next, site))
            break;
        passed = next;
    }
    if (passed != site)
        ir_move_before(site, up ? passed : LLVMGetNextInstruction(passed));
    return passed != site;
}
