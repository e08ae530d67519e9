#include "ir/inline_asm.h"

void call_plan_set_assembly(call_plan *plan, LLVMContextRef context,
                            const struct inline_asm *assembly, const GPtrArray *results) {
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, plan->arguments->len);
    for (unsigned i = 0; i < plan->arguments->len; i++)
        parameters[i] = LLVMTypeOf(g_array_index(plan->arguments, struct call_argument, i).value);
    LLVMTypeRef *types = (LLVMTypeRef *)results->pdata;
    LLVMTypeRef result = results->len == 0 ? LLVMVoidTypeInContext(context)
                         : results->len == 1
                             ? types[0]
                             : LLVMStructTypeInContext(context, types, results->len, false);
    plan->type = LLVMFunctionType(result, parameters, plan->arguments->len, false);
    plan->callee = LLVMGetInlineAsm(
        plan->type, assembly->text, strlen(assembly->text), assembly->constraints,
        strlen(assembly->constraints), assembly->has_side_effects, assembly->aligns_stack,
        assembly->is_intel ? LLVMInlineAsmDialectIntel : LLVMInlineAsmDialectATT,
        assembly->can_unwind);
}
