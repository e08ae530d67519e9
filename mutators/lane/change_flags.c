// Adds or drops flags that make poison, on one instruction or on many.
#include "mutators/lane/edit.h"
#include "mutators/toolkit/expressions/operations.h"

bool toggle_poison_argument(lane_edit *edit, LLVMValueRef call) {
    const struct operation *operation = ir_opcode(call) == LLVMCall ? operation_of(call) : NULL;
    if (!operation || !operation->takes_poison_flag)
        return false;
    LLVMSetOperand(call, 1,
                   int_constant(int_type(&edit->m, 1), LLVMIsNull(LLVMGetOperand(call, 1))));
    return true;
}

bool lane_change_flags(lane_edit *edit, LLVMValueRef site) {
    if (!draw_flags(edit, site) && !toggle_poison_argument(edit, site))
        return false;
    if (rng_percent(edit->m.rng, 80))
        return true;
    // Many transformations ask for the same flag on several instructions.
    const unsigned flags = ir_flags(site);
    const bool all_alike = rng_percent(edit->m.rng, 50);
    FOR_EACH_BLOCK(block, edit->function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (all_alike && ir_settable_flags(instruction) == ir_settable_flags(site))
                ir_set_flags(instruction, flags);
            else if (!all_alike && rng_percent(edit->m.rng, 50))
                draw_flags(edit, instruction);
        }
    }
    return true;
}
