// Turns a vector-predicated operation into the plain one, on all lanes.
#include "ir/predicated.h"
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"

static void collect(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        const struct predicated_form *form = ir_predicated_form(ir_callee(all->pdata[i]));
        if (form && form->kind <= VP_CONTIGUOUS && LLVMIsACallInst(all->pdata[i]))
            ADD_SITE(work, .value = all->pdata[i]);
    }
}

static void apply(edit *work, const struct site *site) {
    LLVMPositionBuilderBefore(work->builder, site->value);
    edit_remove(work, site->value, ir_build_unpredicated(work->builder, site->value));
}

const struct step step_predicates = {"dropping masks and lengths", 0, collect, .apply = apply};
