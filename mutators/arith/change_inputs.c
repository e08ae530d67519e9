// Redraws some of the data that the program reads, near the constants that the site works with: a
// wrong bound shows only when an input lands on it.
#include "mutators/toolkit/expressions/skeleton.h"
#include "mutators/toolkit/toolkit.h"

static bool is_data(LLVMValueRef global) {
    return LLVMGetInitializer(global) && !LLVMIsGlobalConstant(global) &&
           is_plain_data(LLVMGlobalGetValueType(global));
}

static LLVMValueRef redraw(mutation *m, LLVMValueRef constant, unsigned percent) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!ir_is_aggregate(type))
        return rng_percent(m->rng, percent) ? random_constant(m, type) : constant;
    unsigned count = ir_element_count(type);
    g_autofree LLVMValueRef *elements = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] = redraw(m, ir_constant_element(constant, i), percent);
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMConstArray2(LLVMGetElementType(type), elements, count);
    return LLVMConstNamedStruct(type, elements, count);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    FOR_EACH_INSTRUCTION(instruction, LLVMGetInstructionParent(site))
        remember_constants(m, instruction);
    bool changed = false;
    unsigned percent = rng_between(m->rng, 10, 60);
    FOR_EACH_GLOBAL(global, m->module) {
        bool is_table = g_str_has_prefix(ir_name(global), INPUTS_NAME);
        if (!is_data(global) || !rng_percent(m->rng, is_table ? 90 : 25))
            continue;
        LLVMValueRef old = LLVMGetInitializer(global);
        LLVMSetInitializer(global,
                           redraw(m, old, ir_is_aggregate(LLVMTypeOf(old)) ? percent : 100));
        changed |= LLVMGetInitializer(global) != old;
    }
    return changed;
}

const struct mutator change_inputs_mutator = {NULL, rewrite};
