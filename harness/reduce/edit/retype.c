#include "harness/reduce/edit/retype.h"

#include "ir/attributes.h"
#include "ir/constants.h"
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

static void add_if_overloadable(GPtrArray *types, LLVMTypeRef type) {
    if (ir_scalar_bits(ir_scalar_type(type)) || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        g_ptr_array_add(types, type);
}

// The types that an intrinsic's name may spell, in the order that it would.
static GPtrArray *overloadable_types(LLVMValueRef intrinsic) {
    GPtrArray *types = g_ptr_array_new();
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(intrinsic));
    add_if_overloadable(types, result);
    for (unsigned i = 0; ir_is_aggregate(result) && i < ir_element_count(result); i++)
        add_if_overloadable(types, ir_element_type(result, i));
    for (unsigned i = 0; i < LLVMCountParams(intrinsic); i++)
        add_if_overloadable(types, LLVMTypeOf(LLVMGetParam(intrinsic, i)));
    return types;
}

static char *overloaded_name(LLVMValueRef intrinsic, const GPtrArray *types) {
    size_t length;
    return (char *)LLVMIntrinsicCopyOverloadedName2(
        LLVMGetGlobalParent(intrinsic), LLVMGetIntrinsicID(intrinsic), (LLVMTypeRef *)types->pdata,
        types->len, &length);
}

// The name for the changed types, or NULL if the present one cannot be read. The parser would
// rename it too, but takes a misnamed llvm.ctlz for an obsolete one and fails an assertion.
static char *changed_name(const struct type_change *change, LLVMValueRef intrinsic) {
    g_autoptr(GPtrArray) candidates = overloadable_types(intrinsic);
    g_autoptr(GPtrArray) spelt = g_ptr_array_new();
    const char *name = ir_name(intrinsic);
    for (unsigned i = 0; i < candidates->len; i++) {
        g_ptr_array_add(spelt, candidates->pdata[i]);
        g_autofree char *start = overloaded_name(intrinsic, spelt);
        if (g_str_equal(name, start)) {
            for (unsigned at = 0; at < spelt->len; at++)
                spelt->pdata[at] = changed_type(change, spelt->pdata[at]);
            return overloaded_name(intrinsic, spelt);
        }
        if (!g_str_has_prefix(name, start) || name[strlen(start)] != '.')
            g_ptr_array_remove_index(spelt, spelt->len - 1);
    }
    return NULL;
}

static void rename_intrinsic(LLVMValueRef intrinsic, const char *name) {
    LLVMValueRef namesake = LLVMGetNamedFunction(LLVMGetGlobalParent(intrinsic), name);
    if (!namesake) {
        LLVMSetValueName2(intrinsic, name, strlen(name));
    } else if (namesake != intrinsic) {
        LLVMReplaceAllUsesWith(intrinsic, namesake);
        LLVMDeleteFunction(intrinsic);
    }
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
    g_autofree char *name = LLVMGetIntrinsicID(old) ? changed_name(retyping->change, old) : NULL;
    LLVMValueRef function =
        type == LLVMGlobalGetValueType(old) ? old : function_retype(old, type, origins);
    for (unsigned i = 0; i < count; i++) {
        ir_attach_attributes(function, i + 1, attributes->pdata[i]);
        if (stand_ins[i])
            LLVMReplaceAllUsesWith(stand_ins[i], LLVMGetParam(function, i));
    }
    if (name)
        rename_intrinsic(function, name);
}

// Its users would change type, and it cannot.
static bool uses_fixed_parameter(LLVMModuleRef module, const struct type_change *change) {
    FOR_EACH_FUNCTION(function, module) {
        for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it)) {
            if (has_uses(it) && keeps_signature(function) &&
                changed_type(change, LLVMTypeOf(it)) != LLVMTypeOf(it))
                return true;
        }
    }
    return false;
}

void retype_module(edit *work, const struct type_change *change) {
    if (uses_fixed_parameter(work->module, change)) {
        work->abandoned = true;
        return;
    }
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

    LLVMBuildUnreachable(work->builder);

    retype_instructions(&retyping, all);
    for (unsigned i = 0; !work->abandoned && i < functions->len; i++)
        retype_function(&retyping, functions->pdata[i]);
    function_delete_body(scratch); // Stand-ins still have uses if the change was abandoned.
    LLVMDeleteFunction(scratch);
    if (!work->abandoned)
        retype_globals(work, change);
}
