#include "mutators/toolkit/memory/masked.h"

#include "ir/libllvm/capabilities.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/memory/statements.h"

// Before LLVM 22 the alignment is an argument, after the pointer.
LLVMValueRef call_masked(mutation *m, const char *name, LLVMTypeRef type, LLVMValueRef stored,
                         LLVMValueRef pointer, LLVMValueRef mask) {
    bool is_packed =
        g_str_has_suffix(name, "expandload") || g_str_has_suffix(name, "compressstore");
    LLVMValueRef arguments[4];
    unsigned count = 0;
    if (stored)
        arguments[count++] = stored;
    arguments[count++] = pointer;
    if (!llvm_has(HAS_MASKED_ALIGN_ATTRIBUTE) && !is_packed)
        arguments[count++] = int_constant(int_type(m, 32), 1);
    arguments[count++] = offer(m, mask);
    if (!stored)
        arguments[count++] = rng_percent(m->rng, 40) ? LLVMConstNull(type) : any_value(m, type);
    LLVMTypeRef overloads[] = {type, LLVMTypeOf(pointer)};
    LLVMValueRef callee = ir_intrinsic(
        m->module, name, overloads, is_packed && !llvm_has(HAS_EXPANDLOAD_ADDRESS_SPACE) ? 1 : 2);
    LLVMValueRef call = ir_build_call(m->builder, callee, arguments, count);
    if (!stored && rng_percent(m->rng, 30))
        return LLVMBuildSelect(m->builder, mask, call, any_value(m, type), "");
    return call;
}

LLVMValueRef any_mask(mutation *m, LLVMTypeRef type) {
    LLVMTypeRef tests = shaped_like(type, int_type(m, 1));
    LLVMValueRef mask = rng_percent(m->rng, 60) ? pick_live_of(m, tests) : NULL;
    if (mask)
        return mask;
    return rng_percent(m->rng, 35) ? random_constant(m, tests) : build_test(m, type, 0);
}

// A few accesses with as many lanes, mostly at one address and under one mask.
bool masked_statement(struct memory_model *s) {
    mutation *m = s->m;
    unsigned lanes = 2U << rng_below(m->rng, 2), width = 1U << rng_below(m->rng, 4);
    LLVMTypeRef type = LLVMVectorType(int_type(m, 8 * width), lanes);
    struct span span, other;
    if (!swarm_allows(m, "llvm.masked.load", 40) ||
        !pick_span(s, lanes * width, READABLE | WRITABLE, &span))
        return false;
    LLVMValueRef mask = any_mask(m, type);
    for (unsigned count = rng_between(m->rng, 1, 3); count > 0; count--) {
        LLVMValueRef stored = rng_percent(m->rng, 55) ? value_to_store(s, type) : NULL;
        LLVMValueRef call = call_masked(m, stored ? "llvm.masked.store" : "llvm.masked.load", type,
                                        stored, span.pointer, mask);
        if (!stored)
            take(s, offer(m, call));
        unsigned roll = rng_below(m->rng, 100);
        if (roll < 25)
            mask = any_mask(m, type);
        else if (roll < 40 && pick_span(s, span.size, READABLE | WRITABLE, &other))
            span = other;
        else if (roll < 55)
            type = LLVMVectorType(int_type(m, 8 * MAX(width / 2, 1)), lanes);
        else if (roll < 70 && s->budget > 0)
            build_statements(s, 1);
    }
    return true;
}
