#include "harness/reduce/edit/signatures.h"

#include "ir/attributes.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

LLVMTypeRef member_signature(LLVMValueRef member) {
    if (LLVMIsAFunction(member))
        return LLVMGlobalGetValueType(member);
    return ir_is_statepoint(member) ? statepoint_callee_type(member)
                                    : LLVMGetCalledFunctionType(member);
}

unsigned member_convention(LLVMValueRef member) {
    return LLVMIsAFunction(member) ? LLVMGetFunctionCallConv(member)
                                   : LLVMGetInstructionCallConv(member);
}

unsigned first_argument(LLVMValueRef member) {
    return ir_is_statepoint(member) ? STATEPOINT_FIRST_ARGUMENT : 0;
}

LLVMValueRef call_target(LLVMValueRef call) {
    return ir_is_statepoint(call) ? LLVMGetOperand(call, STATEPOINT_CALLEE)
                                  : LLVMGetCalledValue(call);
}

unsigned call_argument_count(LLVMValueRef call) {
    return ir_is_statepoint(call) ? statepoint_argument_count(call) : LLVMGetNumArgOperands(call);
}

void call_change_signature(LLVMValueRef call, call_plan *plan, LLVMTypeRef signature) {
    if (!ir_is_statepoint(call)) {
        plan->type = signature;
        if (!has_zero(LLVMGetReturnType(signature))) {
            LLVMSetValueName2(call, "", 0);
            g_ptr_array_set_size(plan->return_attributes, 0);
            plan->fast_math = 0;
        }
        call_replace(call, plan);
        return;
    }
    LLVMValueRef *count =
        &g_array_index(plan->arguments, struct call_argument, STATEPOINT_ARGUMENT_COUNT).value;
    *count = LLVMConstInt(LLVMTypeOf(*count), plan->arguments->len - STATEPOINT_FIRST_ARGUMENT - 2,
                          false);
    LLVMValueRef rebuilt = call_replace(call, plan);
    ir_remove_attribute(rebuilt, STATEPOINT_CALLEE + 1, "elementtype");
    ir_add_type_attribute(rebuilt, STATEPOINT_CALLEE + 1, "elementtype", signature);
}

// Union-find. Its nodes are functions, calls, and function types, which stand for "called through a
// pointer with this type".
static void *root_of(GHashTable *parents, void *node) {
    void *parent;
    while ((parent = g_hash_table_lookup(parents, node)))
        node = parent;
    return node;
}

static void join(GHashTable *parents, void *node, void *other) {
    void *root = root_of(parents, node), *other_root = root_of(parents, other);
    if (root != other_root)
        g_hash_table_insert(parents, root, other_root);
}

static bool escapes(LLVMValueRef function) {
    FOR_EACH_USE(use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!ir_is_call(user))
            return true;
        unsigned callee =
            ir_is_statepoint(user) ? STATEPOINT_CALLEE : (unsigned)LLVMGetNumOperands(user) - 1;
        if (LLVMGetOperandUse(user, callee) != use)
            return true;
    }
    return false;
}

static bool binds_caller(LLVMValueRef call, enum kinship kinship) {
    return ir_is_musttail(call) &&
           (kinship == KIN_BY_RESULT || !pops_arguments(member_convention(call)));
}

static bool is_fixed(const edit *work, LLVMValueRef member) {
    if (LLVMIsAFunction(member))
        return is_main(member) || is_intrinsic(member) ||
               (LLVMIsDeclaration(member) &&
                (work->must_run || escapes(member) || g_str_has_prefix(ir_name(member), "dv_")));
    LLVMValueRef target = call_target(member);
    return LLVMIsAInlineAsm(target) ||
           (LLVMIsAFunction(target) && LLVMIsDeclaration(target) && edit_ran(work, member));
}

static GPtrArray *joined_members(const edit *work, enum kinship kinship, GHashTable *parents) {
    GPtrArray *members = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, work->module) {
        g_ptr_array_add(members, function);
        if (!LLVMIsDeclaration(function) && escapes(function))
            join(parents, function, member_signature(function));
    }
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (!ir_is_call(call))
            continue;
        g_ptr_array_add(members, call);
        if (LLVMIsAFunction(call_target(call)))
            join(parents, call, call_target(call));
        else if (!LLVMIsAInlineAsm(call_target(call)))
            join(parents, call, member_signature(call));
        if (binds_caller(call, kinship))
            join(parents, call, ir_function_of(call));
    }
    return members;
}

GPtrArray *all_kin(edit *work, enum kinship kinship) {
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) members = joined_members(work, kinship, parents);
    g_autoptr(GHashTable) fixed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < members->len; i++) {
        if (is_fixed(work, members->pdata[i]))
            g_hash_table_add(fixed, root_of(parents, members->pdata[i]));
    }

    GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(work->memory, list);
    g_autoptr(GHashTable) by_root = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < members->len; i++) {
        void *root = root_of(parents, members->pdata[i]);
        if (g_hash_table_contains(fixed, root))
            continue;
        GPtrArray *kin = g_hash_table_lookup(by_root, root);
        if (!kin) {
            kin = g_ptr_array_new();
            g_hash_table_insert(by_root, root, kin);
            g_ptr_array_add(list, kin);
        }
        g_ptr_array_add(kin, members->pdata[i]);
    }
    return list;
}
