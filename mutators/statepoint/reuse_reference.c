// Reads or writes through an earlier reference, which stretches its life over whatever loops,
// statepoints and pads lie between.
#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMGetGC(ir_function_of(site)) && can_insert_before(site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef object = pick_object(m);
    if (!object || rng_percent(m->rng, 30)) {
        LLVMPositionBuilderBefore(m->builder, function_start(ir_function_of(site)));
        object = new_object(m);
        LLVMPositionBuilderBefore(m->builder, site);
    }
    LLVMValueRef other = rng_percent(m->rng, 40) ? pick_object(m) : NULL;
    if (other && rng_percent(m->rng, 30))
        observe(m, LLVMBuildICmp(m->builder, LLVMIntEQ, object, other, ""));
    else if (other)
        object = LLVMBuildSelect(m->builder, any_condition(m), object, other, "");
    observe_payloads(m, &object, 1);
    if (rng_percent(m->rng, 40))
        LLVMBuildStore(m->builder, any_value(m, int_type(m, 64)), object);
    return fix_up_calls(m);
}

const struct mutator reuse_reference_mutator = {applies, rewrite};
