// Computes something new from the live values.
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/toolkit.h"

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    LLVMTypeRef type = nearby_type(m);
    LLVMValueRef value = build_expression(m, type, rng_below(m->rng, 3));
    if (LLVMIsConstant(value))
        return false;
    consume(m, value);
    return true;
}

const struct mutator add_expression_mutator = {NULL, rewrite};
