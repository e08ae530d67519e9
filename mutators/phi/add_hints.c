// Hints that steer the optimizer without changing what a function means: size, vector width, and
// the processor to tune for, which changes costs and schedules but adds no instruction.
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsATerminatorInst(site) &&
           !ir_attribute(ir_function_of(site), FUNCTION_INDEX, "optnone");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const char *const names[] = {"optsize",      "optsize",      "minsize", "minsize",
                                        "mustprogress", "mustprogress", "cold"};
    static const char *const processors[] = {
        "alderlake", "bdver2",  "bonnell",        "btver2",  "icelake-server", "knl",
        "pentium4",  "skylake", "sapphirerapids", "tremont", "znver1",         "znver4",
    };
    LLVMValueRef function = ir_function_of(site);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 25)
        ir_add_string_attribute(function, FUNCTION_INDEX, "tune-cpu", RNG_PICK(m->rng, processors));
    else if (roll < 33)
        ir_add_string_attribute(function, FUNCTION_INDEX, "prefer-vector-width",
                                roll % 2 ? "128" : "512");
    else
        ir_add_attribute(function, FUNCTION_INDEX, RNG_PICK(m->rng, names), 0);
    return true;
}

const struct mutator add_hints_mutator = {applies, rewrite};
