// A constructor that works on globals, which the optimizer may run at compile time.
#include "mutators/memory/constructors.h"
#include "mutators/memory/objects.h"
#include "mutators/memory/statements.h"

enum { MAX_GLOBALS = 2 };

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct scene s = scene_new(m, rng_between(m->rng, 2, 4));
    add_to_constructors(m, new_procedure(m, "constructor"));
    struct view view;
    FOR_EACH_GLOBAL(global, m->module) {
        if (s.count == 0 && !LLVMIsThreadLocal(global) && view_global(m, global, &view)) {
            view.objects = 1U << s.objects_made++;
            add_view(&s, &view);
        }
    }
    while (s.count < MAX_GLOBALS)
        open_object(&s, GLOBAL);
    build_statements(&s, s.budget);
    LLVMValueRef result = s.sum ? new_global(m, "result", LLVMConstNull(int_type(m, 64))) : NULL;
    if (result)
        LLVMBuildStore(m->builder, s.sum, result);

    place_before(m, site);
    s.sum = result ? LLVMBuildLoad2(m->builder, int_type(m, 64), result, "") : NULL;
    s.index = NULL;
    for (unsigned i = 0; i < MAX_GLOBALS; i++)
        reveal(&s, &s.views[i]);
    settle_sum(&s);
    return true;
}

const struct mutator add_constructor_mutator = {suits_scene, rewrite};
