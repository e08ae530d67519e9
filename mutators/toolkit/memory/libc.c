#include "mutators/toolkit/memory/libc.h"

#include "mutators/toolkit/toolkit.h"

enum { MAX_ARGUMENTS = 4 };

LLVMValueRef call_libc(mutation *m, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                       unsigned count) {
    LLVMTypeRef parameters[MAX_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    return LLVMBuildCall2(m->builder, type, ir_declare(m->module, name, type), arguments, count,
                          "");
}

LLVMValueRef test_order(mutation *m, LLVMValueRef order, bool by_sign) {
    static const struct {
        LLVMIntPredicate predicate;
        int bound;
    } tests[] = {{LLVMIntEQ, 0},  {LLVMIntNE, 0},   {LLVMIntEQ, 0},
                 {LLVMIntSLT, 0}, {LLVMIntSGT, 0},  {LLVMIntSLE, 0},
                 {LLVMIntSGE, 0}, {LLVMIntSGT, -1}, {LLVMIntSLT, 1}};
    unsigned pick = rng_below(m->rng, by_sign ? G_N_ELEMENTS(tests) : 2);
    return LLVMBuildICmp(m->builder, tests[pick].predicate, order,
                         int_constant(LLVMTypeOf(order), tests[pick].bound), "");
}

// LLVM knows an allocator by these attributes, which only whole pipelines infer from its name.
static LLVMValueRef describe(mutation *m, LLVMValueRef call, const char *kind, const char *size) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee || !LLVMIsDeclaration(callee) || ir_attribute(callee, FUNCTION_INDEX, "allockind"))
        return call;
    ir_attach_attribute(callee, FUNCTION_INDEX, ir_attribute_from_text(m->context, kind));
    ir_add_string_attribute(callee, FUNCTION_INDEX, "alloc-family", "malloc");
    ir_add_attribute(callee, FUNCTION_INDEX, "nounwind", 0);
    ir_add_attribute(callee, FUNCTION_INDEX, "willreturn", 0);
    if (size) {
        ir_attach_attribute(callee, FUNCTION_INDEX, ir_attribute_from_text(m->context, size));
        ir_add_attribute(callee, LLVMAttributeReturnIndex, "noalias", 0);
    }
    if (LLVMTypeOf(LLVMGetOperand(call, 0)) == pointer_type(m))
        ir_add_attribute(callee, 1, "allocptr", 0);
    return call;
}

LLVMValueRef allocate(mutation *m, unsigned size, bool is_zeroed) {
    LLVMValueRef sizes[] = {int_constant(int_type(m, 64), size), int_constant(int_type(m, 64), 1)};
    if (rng_percent(m->rng, 15))
        sizes[0] = opaque_constant(m, sizes[0]);
    if (is_zeroed)
        return describe(m, call_libc(m, "calloc", pointer_type(m), sizes, 2),
                        "allockind(\"alloc,zeroed\")", "allocsize(0,1)");
    return describe(m, call_libc(m, "malloc", pointer_type(m), sizes, 1),
                    "allockind(\"alloc,uninitialized\")", "allocsize(0)");
}

LLVMValueRef reallocate(mutation *m, LLVMValueRef block, unsigned size) {
    LLVMValueRef arguments[] = {block, int_constant(int_type(m, 64), size)};
    return describe(m, call_libc(m, "realloc", pointer_type(m), arguments, 2),
                    "allockind(\"realloc\")", "allocsize(1)");
}

void deallocate(mutation *m, LLVMValueRef block) {
    describe(m, call_libc(m, "free", LLVMVoidTypeInContext(m->context), &block, 1),
             "allockind(\"free\")", NULL);
}
