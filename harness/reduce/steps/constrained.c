// Turns a function's constrained floating-point operations into plain ones, which may not be mixed.
#include "ir/constrained.h"
#include "harness/reduce/steps/step.h"
#include "ir/attributes.h"
#include "ir/instructions.h"

static void collect(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        if (!LLVMIsDeclaration(function) && ir_attribute(function, FUNCTION_INDEX, "strictfp"))
            ADD_SITE(work, .value = function);
    }
}

static void apply(edit *work, const struct site *site) {
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef instruction = all->pdata[i];
        if (ir_function_of(instruction) == site->value && !ir_relax(instruction) &&
            LLVMIsACallInst(instruction))
            ir_remove_attribute(instruction, FUNCTION_INDEX, "strictfp");
    }
    ir_remove_attribute(site->value, FUNCTION_INDEX, "strictfp");
}

const struct step step_constraints = {"relaxing strict floating point", 0, collect, .apply = apply};
