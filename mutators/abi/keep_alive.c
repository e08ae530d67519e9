// Keeps values alive across a call, on both of its edges, so that callee-saved registers and spill
// slots hold something that shows.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMTypeRef types[MAX_PAYLOADS];
    LLVMValueRef values[MAX_PAYLOADS];
    const unsigned count = random_payload_count(m);
    random_payload_types(m, types, count);
    for (unsigned i = 0; i < count; i++)
        values[i] = unique_payload(m, types[i]);
    const bool unwinds = LLVMIsAInvokeInst(site) && is_always_entered(LLVMGetUnwindDest(site));
    if (unwinds)
        observe_in_pad(m, site, values, count, rng_percent(m->rng, 30));
    if (!unwinds || rng_percent(m->rng, 60)) {
        place_before(m, after_site(site));
        observe_payloads(m, values, count);
    }
    return fix_up_calls(m);
}

const struct mutator keep_alive_mutator = {at_open_site, rewrite};
