// Collects at any point, which makes a safepoint of every call that leads there.
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && module_uses_gc(m->module);
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    build_collection(m);
    return fix_up_calls(m);
}

const struct mutator add_collection_mutator = {applies, rewrite};
