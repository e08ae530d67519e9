#include "mutators/toolkit/memory/constructors.h"

#include "mutators/toolkit/toolkit.h"

#define LIST_NAME "llvm.global_ctors"

enum { LOWEST_PRIORITY = 200, HIGHEST_PRIORITY = 60000 };

LLVMValueRef new_procedure(mutation *m, const char *name) {
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(m->context), NULL, 0, false);
    LLVMValueRef procedure = new_function(m, name, type);
    LLVMSetLinkage(procedure, LLVMInternalLinkage);
    LLVMPositionBuilderBefore(m->builder, LLVMBuildRetVoid(m->builder));
    return procedure;
}

// In the rare case of a priority that is taken, the engine undoes the rewrite.
void add_to_constructors(mutation *m, LLVMValueRef procedure) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    LLVMValueRef list = LLVMGetNamedGlobal(m->module, LIST_NAME);
    if (list) {
        for (unsigned i = 0; i < ir_element_count(LLVMGlobalGetValueType(list)); i++)
            g_ptr_array_add(entries, ir_constant_element(LLVMGetInitializer(list), i));
        LLVMDeleteGlobal(list);
    }
    LLVMValueRef fields[] = {
        int_constant(int_type(m, 32), rng_between(m->rng, LOWEST_PRIORITY, HIGHEST_PRIORITY)),
        procedure, LLVMConstNull(pointer_type(m))};
    LLVMValueRef entry = entries->len > 0
                             ? LLVMConstNamedStruct(LLVMTypeOf(entries->pdata[0]), fields, 3)
                             : LLVMConstStructInContext(m->context, fields, 3, false);
    g_ptr_array_add(entries, entry);
    LLVMValueRef all =
        LLVMConstArray2(LLVMTypeOf(entry), (LLVMValueRef *)entries->pdata, entries->len);
    list = LLVMAddGlobal(m->module, LLVMTypeOf(all), LIST_NAME);
    LLVMSetInitializer(list, all);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
}
