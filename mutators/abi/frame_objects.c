// Puts objects in the frame around a call: over-aligned, large or of a size known only at run time.
// These decide which registers address the frame.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static LLVMValueRef fixed_object(mutation *m, bool aligned) {
    const unsigned words = rng_percent(m->rng, 20) ? rng_between(m->rng, 16, 1200) : 1;
    LLVMValueRef object = new_stack_slot(m, LLVMArrayType2(int_type(m, 64), words));
    LLVMSetAlignment(object, aligned ? 32U << rng_below(m->rng, 4) : 8);
    LLVMValueRef last = int_constant(int_type(m, 64), words - 1);
    return LLVMBuildGEP2(m->builder, int_type(m, 64), object, &last, 1, "");
}

static LLVMValueRef dynamic_object(mutation *m) {
    LLVMValueRef words = int_constant(int_type(m, 64), rng_between(m->rng, 1, 40));
    LLVMValueRef object =
        LLVMBuildArrayAlloca(m->builder, int_type(m, 64), opaque_constant(m, words), "");
    LLVMSetAlignment(object, 8U << rng_below(m->rng, 4));
    return object;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    const bool dynamic = swarm_allows(m, "dynamic-alloca", 70) && rng_percent(m->rng, 65);
    const bool aligned = swarm_allows(m, "overaligned-alloca", 70) && rng_percent(m->rng, 65);
    LLVMValueRef objects[2] = {fixed_object(m, aligned)}, saved = NULL;
    unsigned count = 1;
    if (dynamic) {
        if (rng_percent(m->rng, 50))
            saved = call_on_stack(m, "llvm.stacksave", NULL);
        objects[count++] = dynamic_object(m);
    }
    for (unsigned i = 0; i < count; i++)
        LLVMSetVolatile(LLVMBuildStore(m->builder, payload_value(m, int_type(m, 64)), objects[i]),
                        true);

    LLVMValueRef edges[] = {after_site(site), own_pad_start(site)};
    for (unsigned edge = 0; edge < 2 && edges[edge]; edge++) {
        LLVMValueRef words[2];
        place_before(m, edges[edge]);
        for (unsigned i = 0; i < count; i++) {
            words[i] = LLVMBuildLoad2(m->builder, int_type(m, 64), objects[i], "");
            LLVMSetVolatile(words[i], true);
        }
        if (saved)
            call_on_stack(m, "llvm.stackrestore", saved);
        observe_payloads(m, words, count);
    }
    return fix_up_calls(m);
}

const struct mutator frame_objects_mutator = {at_open_site, rewrite};
