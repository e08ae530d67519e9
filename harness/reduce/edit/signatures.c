#include "harness/reduce/edit/signatures.h"

#include "ir/attributes.h"
#include "ir/instructions.h"

LLVMTypeRef member_signature(LLVMValueRef member) {
    return LLVMIsAFunction(member) ? LLVMGlobalGetValueType(member) : site_type(member);
}

unsigned member_convention(LLVMValueRef member) {
    return LLVMIsAFunction(member) ? LLVMGetFunctionCallConv(member)
                                   : LLVMGetInstructionCallConv(member);
}

unsigned member_attribute_index(LLVMValueRef member, unsigned position) {
    return LLVMIsAFunction(member) ? position + 1 : site_attribute_index(member, position);
}

void call_change_signature(LLVMValueRef site, call_plan *plan, LLVMTypeRef signature) {
    plan->type = signature;
    if (!has_zero(LLVMGetReturnType(signature))) {
        LLVMSetValueName2(site, "", 0);
        g_ptr_array_set_size(plan->return_attributes, 0);
        plan->fast_math = 0;
    }
    site_replace(site, plan);
}

void drop_result_attributes(LLVMValueRef function) {
    g_autoptr(GPtrArray) attributes = ir_attributes(function, LLVMAttributeReturnIndex);
    for (unsigned i = 0; i < attributes->len; i++)
        ir_detach_attribute(function, LLVMAttributeReturnIndex, attributes->pdata[i]);
}

static bool is_fixed(const edit *work, LLVMValueRef member) {
    if (LLVMIsAFunction(member))
        return is_main(member) || is_intrinsic(member) ||
               (LLVMIsDeclaration(member) && (work->must_run || is_address_taken(member) ||
                                              g_str_has_prefix(ir_name(member), "dv_")));
    LLVMValueRef target = site_target(member);
    return LLVMIsAFunction(target) && LLVMIsDeclaration(target) && edit_ran(work, member);
}

GPtrArray *editable_groups(edit *work, enum shared_part shared) {
    GPtrArray *editable = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(work->memory, editable);
    g_autoptr(GPtrArray) groups = signature_groups(work->module, shared);
    for (unsigned i = 0; i < groups->len; i++) {
        const signature_group *group = groups->pdata[i];
        g_autoptr(GPtrArray) members = g_ptr_array_copy(group->functions, NULL, NULL);
        g_ptr_array_extend(members, group->sites, NULL, NULL);
        bool fixed = false;
        for (unsigned at = 0; at < members->len && !fixed; at++)
            fixed = is_fixed(work, members->pdata[at]);
        if (!fixed)
            g_ptr_array_add(editable, g_steal_pointer(&members));
    }
    return editable;
}
