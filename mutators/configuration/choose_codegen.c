// Draws the code generator's level, its instruction selector and the other options.
#include "mutators/configuration/options.h"

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    static const unsigned levels[] = {0, 1, 2, 2, 2, 2, 2, 3};
    m->header->config.codegen = LEARNED_PICK(m->learned, m->rng, "codegen", levels);
    draw_options(m);
    return true;
}

const struct mutator choose_codegen_mutator = {NULL, rewrite};
