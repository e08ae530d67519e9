#include "harness/reduce/retype.h"

#include "ir/attributes.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

bool keeps_signature(LLVMValueRef function) {
    if (!LLVMGetIntrinsicID(function))
        return is_main(function) ||
               (LLVMIsDeclaration(function) && interpreter_models(ir_name(function)));
    return !LLVMIntrinsicIsOverloaded(LLVMGetIntrinsicID(function)) ||
           g_str_has_prefix(ir_name(function), STATEPOINT_INTRINSIC) ||
           g_str_has_prefix(ir_name(function), "llvm.lifetime");
}

void retype_attributes(const struct type_change *change, GPtrArray *attributes) {
    for (unsigned i = 0; attributes && i < attributes->len; i++) {
        LLVMAttributeRef attribute = attributes->pdata[i];
        if (!LLVMIsTypeAttribute(attribute))
            continue;
        LLVMTypeRef type = changed_type(change, LLVMGetTypeAttributeValue(attribute));
        attributes->pdata[i] = LLVMCreateTypeAttribute(LLVMGetTypeContext(type),
                                                       LLVMGetEnumAttributeKind(attribute), type);
    }
}

static void retype_globals(edit *work, const struct type_change *change) {
    g_autoptr(GPtrArray) globals = g_ptr_array_new();
    FOR_EACH_GLOBAL(global, work->module) {
        LLVMTypeRef type = LLVMGlobalGetValueType(global);
        if (!LLVMIsDeclaration(global) && !is_string(global) && changed_type(change, type) != type)
            g_ptr_array_add(globals, global);
    }
    for (unsigned i = 0; i < globals->len; i++) {
        LLVMValueRef old = globals->pdata[i];
        LLVMValueRef value = changed_constant(change, LLVMGetInitializer(old));
        LLVMValueRef global = LLVMAddGlobalInAddressSpace(
            work->module, LLVMTypeOf(value), "", LLVMGetPointerAddressSpace(LLVMTypeOf(old)));
        LLVMSetInitializer(global, value);
        LLVMSetGlobalConstant(global, LLVMIsGlobalConstant(old));
        LLVMSetLinkage(global, LLVMGetLinkage(old));
        LLVMSetThreadLocalMode(global, LLVMGetThreadLocalMode(old));
        LLVMSetAlignment(global, LLVMGetAlignment(old));
        ir_take_name(global, old);
        LLVMReplaceAllUsesWith(old, global);
        LLVMDeleteGlobal(old);
    }
}

static void add_stand_in(const struct retyping *retyping, LLVMValueRef value) {
    LLVMTypeRef type = changed_type(retyping->change, LLVMTypeOf(value));
    if (type == LLVMTypeOf(value))
        return;
    LLVMValueRef nowhere = LLVMConstNull(LLVMPointerTypeInContext(retyping->work->context, 0));
    g_hash_table_insert(retyping->stand_ins, value,
                        LLVMBuildLoad2(retyping->work->builder, type, nowhere, ""));
}

// Each pair is a value, or the stand-in for one, and what replaces it, which may be in a pair too.
static void replace_all(GHashTable *replacements, const GPtrArray *order) {
    for (unsigned i = 0; i < order->len; i++) {
        LLVMValueRef with = order->pdata[i], next;
        for (unsigned hops = 0;
             hops <= order->len && (next = g_hash_table_lookup(replacements, with)); hops++)
            with = next;
        if (with != order->pdata[i])
            LLVMReplaceAllUsesWith(order->pdata[i], with);
    }
}

static void retype_instructions(const struct retyping *retyping, const GPtrArray *all) {
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GPtrArray) replaced = g_ptr_array_new();
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef old = all->pdata[i], rebuilt = rebuild_instruction(retyping, old);
        if (rebuilt == old)
            continue;
        LLVMValueRef stand_in = g_hash_table_lookup(retyping->stand_ins, old);
        LLVMValueRef used = stand_in ? stand_in : old;
        if (!rebuilt || LLVMTypeOf(rebuilt) != LLVMTypeOf(used)) {
            retyping->work->abandoned = true;
            return;
        }
        if (LLVMIsAInstruction(rebuilt) && !*ir_name(rebuilt))
            ir_take_name(rebuilt, old);
        g_hash_table_insert(replacements, used, rebuilt);
        g_ptr_array_add(order, used);
        g_ptr_array_add(replaced, old);
    }
    replace_all(replacements, order);
    for (unsigned i = 0; i < replaced->len; i++)
        ir_erase(replaced->pdata[i]);
}

static void retype_function(const struct retyping *retyping, LLVMValueRef old) {
    unsigned count = LLVMCountParams(old);
    g_autofree int *origins = g_new(int, count + 1);
    g_autofree LLVMValueRef *stand_ins = g_new(LLVMValueRef, count + 1);
    g_autoptr(GPtrArray) attributes =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(old, i);
        bool changes =
            changed_type(retyping->change, LLVMTypeOf(parameter)) != LLVMTypeOf(parameter);
        stand_ins[i] = changes ? g_hash_table_lookup(retyping->stand_ins, parameter) : NULL;
        origins[i] = changes ? NEW_PARAMETER : (int)i;
        g_ptr_array_add(attributes, ir_attributes(old, i + 1));
        retype_attributes(retyping->change, attributes->pdata[i]);
    }
    LLVMTypeRef type = changed_type(retyping->change, LLVMGlobalGetValueType(old));
    LLVMValueRef function =
        type == LLVMGlobalGetValueType(old) ? old : function_retype(old, type, origins);
    for (unsigned i = 0; i < count; i++) {
        ir_attach_attributes(function, i + 1, attributes->pdata[i]);
        if (stand_ins[i])
            LLVMReplaceAllUsesWith(stand_ins[i], LLVMGetParam(function, i));
    }
}

void retype_module(edit *work, const struct type_change *change) {
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, work->module) {
        if (!keeps_signature(function))
            g_ptr_array_add(functions, function);
    }
    g_autoptr(GHashTable) stand_ins = g_hash_table_new(NULL, NULL);
    struct retyping retyping = {work, change, stand_ins, NULL};
    LLVMValueRef scratch = LLVMAddFunction(
        work->module, "", LLVMFunctionType(LLVMVoidTypeInContext(work->context), NULL, 0, false));
    LLVMPositionBuilderAtEnd(work->builder,
                             LLVMAppendBasicBlockInContext(work->context, scratch, ""));
    for (unsigned i = 0; i < all->len; i++)
        add_stand_in(&retyping, all->pdata[i]);
    for (unsigned i = 0; i < functions->len; i++) {
        for (LLVMValueRef it = LLVMGetFirstParam(functions->pdata[i]); it;
             it = LLVMGetNextParam(it))
            add_stand_in(&retyping, it);
    }

    retype_instructions(&retyping, all);
    if (work->abandoned)
        return;
    for (unsigned i = 0; i < functions->len; i++)
        retype_function(&retyping, functions->pdata[i]);
    LLVMDeleteFunction(scratch);
    retype_globals(work, change);

    // The parser renames overloaded intrinsics after their new types.
    edit_print_text(work);
    edit_parse_text(work);
}
