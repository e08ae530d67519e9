// Gives a value one more use, which sees it or what follows from it.
#include "mutators/lane/edit.h"

bool lane_add_use(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    if (!is_ordinary_type(LLVMTypeOf(site)) || ir_is_error_slot(site))
        return false;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(site));
    if (site == end || !(rng_percent(m->rng, 40) ? edit_before(edit, end) : edit_after(edit, site)))
        return false;
    LLVMValueRef seen = rng_percent(m->rng, 20) ? build_fact(edit, site) : site;
    if (rng_percent(m->rng, 20))
        return LLVMBuildStore(m->builder, seen, some_value(edit, pointer_type(m)));
    return build_stub_call(edit, "use", LLVMVoidTypeInContext(m->context), seen);
}
