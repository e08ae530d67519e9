// Gives a function strict floating point. In the default environment it computes the same, through
// lowerings and folds of its own.
#include "ir/constrained.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && !is_checksum_function(ir_function_of(site)) &&
           !ir_attribute(ir_function_of(site), FUNCTION_INDEX, "strictfp");
}

// Once it is strict, the function takes no further plain operation.
static void add_float_work(mutation *m) {
    for (unsigned left = rng_between(m->rng, 1, 2); left > 0; left--) {
        LLVMTypeRef type = random_float_type(m);
        if (rng_percent(m->rng, 50))
            type = random_vector_of(m, type);
        LLVMValueRef value = build_expression(m, type, rng_between(m->rng, 1, 2));
        if (!LLVMIsConstant(value))
            consume(m, value);
    }
}

static struct float_environment random_environment(mutation *m) {
    static const char *const exceptions[] = {"fpexcept.strict", "fpexcept.strict",
                                             "fpexcept.maytrap", "fpexcept.ignore"};
    struct float_environment environment;
    environment.rounding = rng_percent(m->rng, 50) ? "round.dynamic" : "round.tonearest";
    environment.exceptions = RNG_PICK(m->rng, exceptions);
    environment.comparison_signals = rng_percent(m->rng, 50);
    return environment;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef function = ir_function_of(site);
    add_float_work(m);
    struct float_environment environment = random_environment(m);
    const bool varies = rng_percent(m->rng, 30);
    g_autoptr(GPtrArray) all = ir_all_instructions(m->module);
    for (unsigned i = 0; i < all->len; i++) {
        if (ir_function_of(all->pdata[i]) != function || !needs_constraining(all->pdata[i]))
            continue;
        if (!ir_constrain(all->pdata[i], &environment))
            return false;
        environment = varies ? random_environment(m) : environment;
    }
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_is_call(instruction))
                ir_add_attribute(instruction, FUNCTION_INDEX, "strictfp", 0);
        }
    }
    ir_add_attribute(function, FUNCTION_INDEX, "strictfp", 0);
    return true;
}

const struct mutator make_strict_mutator = {applies, rewrite};
