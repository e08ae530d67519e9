// Hints that steer the optimizer without changing what a function means: size, vector width, and
// branch weights, which need not be true.
#include "mutators/toolkit.h"

#include <string.h>

static void weigh(mutation *m, LLVMValueRef instruction, unsigned ways) {
    static const unsigned weights[] = {0, 1, 1, 30, 2000, 2000};
    g_autofree LLVMMetadataRef *items = g_new(LLVMMetadataRef, 1 + ways);
    items[0] = LLVMMDStringInContext2(m->context, "branch_weights", strlen("branch_weights"));
    for (unsigned i = 1; i <= ways; i++)
        items[i] = LLVMValueAsMetadata(int_constant(int_type(m, 32), RNG_PICK(m->rng, weights)));
    LLVMSetMetadata(
        instruction, LLVMGetMDKindIDInContext(m->context, "prof", strlen("prof")),
        LLVMMetadataAsValue(m->context, LLVMMDNodeInContext2(m->context, items, 1 + ways)));
}

static bool weigh_choices(mutation *m, LLVMValueRef function) {
    bool changed = false;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(it, block) {
            LLVMOpcode opcode = ir_opcode(it);
            unsigned ways = opcode == LLVMSelect                       ? 2
                            : opcode == LLVMBr || opcode == LLVMSwitch ? LLVMGetNumSuccessors(it)
                                                                       : 0;
            if (ways > 1 && rng_percent(m->rng, 60)) {
                weigh(m, it, ways);
                changed = true;
            }
        }
    }
    return changed;
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsATerminatorInst(site) &&
           !ir_attribute(ir_function_of(site), FUNCTION_INDEX, "optnone");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const char *const names[] = {"optsize",      "optsize",      "minsize", "minsize",
                                        "mustprogress", "mustprogress", "cold"};
    LLVMValueRef function = ir_function_of(site);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 30)
        return weigh_choices(m, function);
    if (roll < 36)
        ir_add_string_attribute(function, FUNCTION_INDEX, "prefer-vector-width",
                                roll % 2 ? "128" : "512");
    else
        ir_add_attribute(function, FUNCTION_INDEX, RNG_PICK(m->rng, names), 0);
    return true;
}

const struct mutator add_hints_mutator = {applies, rewrite};
