// Finds groups, and makes the edits that change no type. The others are in signature.c.
#include "mutators/toolkit/calls/group.h"

#include "ir/managed/patchpoints.h"
#include "mutators/toolkit/calls/conventions.h"

static bool is_handed_outside(LLVMValueRef function) {
    FOR_EACH_USE(use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_callee_use(use) &&
            (LLVMIsAFunction(user) || LLVMIsABlockAddress(user) || ir_is_patchpoint(user) ||
             (is_site(user) && !is_own_site(user))))
            return true;
    }
    return false;
}

static bool can_edit_site(LLVMValueRef site) {
    return !LLVMIsAFunction(site_target(site)) || site_matches(site, site_target(site));
}

signature_group *group_of(LLVMValueRef function, enum shared_part shared) {
    g_autoptr(signature_group) members = signature_group_of(function, shared);
    for (unsigned i = 0; i < members->functions->len; i++) {
        LLVMValueRef member = members->functions->pdata[i];
        if (!is_own_function(member) || is_handed_outside(member))
            return NULL;
    }
    for (unsigned i = 0; i < members->sites->len; i++) {
        if (!can_edit_site(members->sites->pdata[i]))
            return NULL;
    }
    return g_steal_pointer(&members);
}

signature_group *group_called_by(LLVMValueRef site, enum shared_part shared) {
    FOR_EACH_FUNCTION(callee, ir_module_of(site)) {
        if (site_may_call(site, callee))
            return group_of(callee, shared);
    }
    return NULL;
}

bool group_has_musttail(const signature_group *members) {
    for (unsigned i = 0; i < members->sites->len; i++) {
        if (ir_is_musttail(members->sites->pdata[i]))
            return true;
    }
    return false;
}

void group_set_convention(const signature_group *members, unsigned convention) {
    for (unsigned i = 0; i < members->functions->len; i++)
        LLVMSetFunctionCallConv(members->functions->pdata[i], convention);
    for (unsigned i = 0; i < members->sites->len; i++)
        LLVMSetInstructionCallConv(members->sites->pdata[i], convention);
}

void group_add_attribute(const signature_group *members, unsigned index,
                         LLVMAttributeRef attribute) {
    for (unsigned i = 0; i < members->functions->len; i++)
        ir_attach_attribute(members->functions->pdata[i], index, attribute);
    for (unsigned i = 0; i < members->sites->len; i++) {
        LLVMValueRef site = members->sites->pdata[i];
        if (index == FUNCTION_INDEX)
            ir_attach_attribute(site, index, attribute);
        else if (index == LLVMAttributeReturnIndex)
            ir_attach_attribute(site_result(site), index, attribute);
        else
            ir_attach_attribute(site, site_attribute_index(site, index - 1), attribute);
    }
}

int parameter_with(LLVMValueRef function, const char *attribute) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (ir_attribute(function, i + 1, attribute))
            return (int)i;
    }
    return -1;
}

unsigned random_parameter_position(mutation *m, LLVMValueRef function) {
    return rng_between(m->rng, parameter_with(function, "sret") + 1, LLVMCountParams(function));
}

GPtrArray *sites_calling(LLVMValueRef function) {
    GPtrArray *sites = all_sites(LLVMGetGlobalParent(function), NULL);
    for (unsigned i = sites->len; i-- > 0;) {
        if (!site_may_call(sites->pdata[i], function))
            g_ptr_array_remove_index(sites, i);
    }
    return sites;
}

void group_add_flag(const signature_group *members, unsigned index, const char *attribute) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(group_leader(members)));
    group_add_attribute(members, index,
                        LLVMCreateEnumAttribute(context, ir_attribute_kind(attribute), 0));
}

void group_pass_byval(const signature_group *members, unsigned position, LLVMTypeRef type,
                      unsigned alignment) {
    LLVMContextRef context = LLVMGetTypeContext(type);
    group_add_attribute(members, position + 1,
                        LLVMCreateTypeAttribute(context, ir_attribute_kind("byval"), type));
    group_add_attribute(members, position + 1,
                        LLVMCreateEnumAttribute(context, ir_attribute_kind("align"), alignment));
}
