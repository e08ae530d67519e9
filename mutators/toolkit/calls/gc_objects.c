#include "mutators/toolkit/calls/gc_objects.h"

#include "ir/dominators.h"

LLVMTypeRef reference_type(const mutation *m) {
    return LLVMPointerTypeInContext(m->context, 1);
}

LLVMValueRef new_object(mutation *m) {
    LLVMTypeRef word = int_type(m, 64);
    LLVMValueRef allocate =
        ir_declare(m->module, "dv_gc_alloc", LLVMFunctionType(reference_type(m), &word, 1, false));
    ir_add_string_attribute(allocate, FUNCTION_INDEX, "gc-leaf-function", "");
    LLVMValueRef size = int_constant(word, (int64_t)sizeof(uint64_t) * OBJECT_WORDS);
    LLVMValueRef object = ir_build_call(m->builder, allocate, &size, 1), words[OBJECT_WORDS];
    for (unsigned i = 0; i < OBJECT_WORDS; i++)
        words[i] = int_constant(word, rng_between(m->rng, 1, 99999));
    LLVMSetAlignment(LLVMBuildStore(m->builder, LLVMConstVector(words, OBJECT_WORDS), object), 8);
    return object;
}

static bool has_word_behind(const mutation *m, LLVMValueRef value) {
    const struct value_facts *facts = facts_of(m, value);
    return LLVMTypeOf(value) == reference_type(m) && was_defined(m, value) && !facts->ever_null &&
           facts->bytes_after >= sizeof(uint64_t) && facts->alignment >= sizeof(uint64_t);
}

// The builder does not tell where in its block it is, so a marker does.
static GPtrArray *values_at_place(mutation *m) {
    LLVMValueRef marker = LLVMBuildFreeze(m->builder, LLVMGetPoison(int_type(m, 1)), "");
    g_autoptr(dominators) tree = dominators_new(current_function(m));
    GPtrArray *values = available_values(tree, marker);
    ir_erase(marker);
    return values;
}

LLVMValueRef pick_object(mutation *m) {
    FOR_EACH_BLOCK(block, current_function(m)) {
        if (!LLVMGetBasicBlockTerminator(block))
            return NULL;
    }
    g_autoptr(GPtrArray) values = values_at_place(m);
    LLVMValueRef picked = NULL;
    for (unsigned i = 0, seen = 0; i < values->len; i++) {
        if (has_word_behind(m, values->pdata[i]) && rng_below(m->rng, ++seen) == 0)
            picked = values->pdata[i];
    }
    return picked;
}

LLVMValueRef any_object(mutation *m) {
    LLVMValueRef object = rng_percent(m->rng, 60) ? pick_object(m) : NULL;
    return object ? object : new_object(m);
}

LLVMValueRef build_collection(mutation *m) {
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(m->context), NULL, 0, false);
    return ir_build_call(m->builder, ir_declare(m->module, COLLECT_FUNCTION, type), NULL, 0);
}
