// Gives an operand another value of the function, so that two that differed are the same, or the
// reverse.
#include "mutators/lane/edit.h"

bool lane_replace_operand(lane_edit *edit, LLVMValueRef site) {
    const int index = pick_free_operand(edit, site, NULL);
    if (index < 0 || !edit_before_operand(edit, site, index))
        return false;
    LLVMValueRef old = LLVMGetOperand(site, index), picked = NULL;
    const GPtrArray *live = edit->m.live;
    for (unsigned i = 0, seen = 0; i < live->len; i++) {
        LLVMValueRef value = live->pdata[i];
        if (value != old && LLVMTypeOf(value) == LLVMTypeOf(old) && !ir_is_error_slot(value) &&
            rng_below(edit->m.rng, ++seen) == 0)
            picked = value;
    }
    if (LLVMIsAGlobalVariable(old) || (!picked && LLVMTypeOf(old) == pointer_type(&edit->m))) {
        unsigned seen = picked != NULL;
        FOR_EACH_GLOBAL(global, edit->m.module) {
            if (global != old && LLVMTypeOf(global) == LLVMTypeOf(old) &&
                rng_below(edit->m.rng, ++seen) == 0)
                picked = global;
        }
    }
    if (picked)
        set_operand(site, index, picked);
    return picked;
}
