// Makes the whole function promise more at once, wherever a transformation may have to take a
// promise back or may lean on one.
#include "mutators/lane/edit.h"

void promise_dereferenceable(lane_edit *edit) {
    const uint64_t bytes = 4 << rng_below(edit->m.rng, 5);
    for (unsigned i = 0; i < LLVMCountParams(edit->function); i++) {
        if (LLVMTypeOf(LLVMGetParam(edit->function, i)) != pointer_type(&edit->m) ||
            rng_percent(edit->m.rng, 15))
            continue;
        ir_remove_attribute(edit->function, 1 + i, "dereferenceable");
        ir_add_attribute(edit->function, 1 + i, "dereferenceable", bytes);
        if (!ir_attribute(edit->function, 1 + i, "align"))
            ir_add_attribute(edit->function, 1 + i, "align", MIN(bytes, 16));
    }
}

static void promise_no_poison(lane_edit *edit, LLVMValueRef instruction) {
    LLVMContextRef context = edit->m.context;
    if (ir_is_call(instruction) && is_ordinary_type(LLVMTypeOf(instruction)))
        ir_add_attribute(instruction, LLVMAttributeReturnIndex, "noundef", 0);
    if (!LLVMIsALoadInst(instruction))
        return;
    if (rng_percent(edit->m.rng, 60))
        lane_change_metadata(edit, instruction);
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, "noundef", strlen("noundef")),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

bool lane_add_promises(lane_edit *edit, G_GNUC_UNUSED LLVMValueRef site) {
    struct rng *rng = edit->m.rng;
    const bool adds_flags = rng_percent(rng, 65),
               adds_noundef = !adds_flags || rng_percent(rng, 25);
    const unsigned percent = rng_percent(rng, 50) ? 100 : 60;
    FOR_EACH_BLOCK(block, edit->function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (!rng_percent(rng, percent))
                continue;
            if (adds_flags && ir_settable_flags(instruction) && rng_percent(rng, 50))
                ir_set_flags(instruction, ir_settable_flags(instruction));
            else if (adds_flags)
                draw_flags(edit, instruction);
            if (adds_noundef)
                promise_no_poison(edit, instruction);
        }
    }
    if (rng_percent(rng, 50))
        promise_dereferenceable(edit);
    return true;
}
