// Finds groups, and makes the edits that change no type. The others are in signature.c.
#include "mutators/toolkit/calls/group.h"

#include "mutators/toolkit/calls/conventions.h"

void group_free(group *members) {
    g_ptr_array_unref(members->functions);
    g_ptr_array_unref(members->sites);
    g_free(members);
}

enum exposure { CALLED_BY_NAME, ADDRESS_TAKEN, HANDED_OUTSIDE };

static enum exposure exposure_of(LLVMValueRef function) {
    enum exposure exposure = CALLED_BY_NAME;
    FOR_EACH_USE(use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_site(user) && LLVMGetOperandUse(user, site_target_operand(user)) == use)
            continue;
        if (LLVMIsAFunction(user) || LLVMIsABlockAddress(user) ||
            (is_site(user) && !is_own_site(user)))
            return HANDED_OUTSIDE;
        exposure = ADDRESS_TAKEN;
    }
    return exposure;
}

static bool signature_matches(LLVMValueRef site, LLVMValueRef function) {
    return site_type(site) == LLVMGlobalGetValueType(function) &&
           LLVMGetInstructionCallConv(site) == LLVMGetFunctionCallConv(function);
}

static bool may_call(LLVMValueRef site, LLVMValueRef function) {
    if (LLVMIsAFunction(site_target(site)))
        return site_target(site) == function;
    return signature_matches(site, function) && exposure_of(function) != CALLED_BY_NAME;
}

static void add_once(GPtrArray *set, void *member) {
    if (!g_ptr_array_find(set, member, NULL))
        g_ptr_array_add(set, member);
}

static void add_site(group *members, LLVMValueRef site) {
    add_once(members->sites, site);
    FOR_EACH_FUNCTION(callee, ir_module_of(site)) {
        if (may_call(site, callee))
            add_once(members->functions, callee);
    }
}

static bool add_neighbours(group *members, LLVMValueRef function, const GPtrArray *sites,
                           enum shared_part shared) {
    if (!is_own_function(function) || exposure_of(function) == HANDED_OUTSIDE)
        return false;
    const bool joins_tails =
        shared == SHARE_EVERYTHING || !pops_arguments(LLVMGetFunctionCallConv(function));
    for (unsigned i = 0; i < sites->len; i++) {
        LLVMValueRef site = sites->pdata[i];
        const bool joined = joins_tails && ir_is_musttail(site);
        if (may_call(site, function)) {
            if (!signature_matches(site, function))
                return false;
            add_site(members, site);
            if (joined)
                add_once(members->functions, ir_function_of(site));
        } else if (joined && ir_function_of(site) == function) {
            add_site(members, site);
        }
    }
    return true;
}

group *group_of(LLVMValueRef function, enum shared_part shared) {
    g_autoptr(group) members = g_new(group, 1);
    *members = (group){g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GPtrArray) sites = all_sites(LLVMGetGlobalParent(function), NULL);
    g_ptr_array_add(members->functions, function);
    for (unsigned i = 0; i < members->functions->len; i++) {
        if (!add_neighbours(members, members->functions->pdata[i], sites, shared))
            return NULL;
    }
    return g_steal_pointer(&members);
}

group *group_called_by(LLVMValueRef site, enum shared_part shared) {
    FOR_EACH_FUNCTION(callee, ir_module_of(site)) {
        if (may_call(site, callee))
            return group_of(callee, shared);
    }
    return NULL;
}

bool group_has_musttail(const group *members) {
    for (unsigned i = 0; i < members->sites->len; i++) {
        if (ir_is_musttail(members->sites->pdata[i]))
            return true;
    }
    return false;
}

void group_set_convention(const group *members, unsigned convention) {
    for (unsigned i = 0; i < members->functions->len; i++)
        LLVMSetFunctionCallConv(members->functions->pdata[i], convention);
    for (unsigned i = 0; i < members->sites->len; i++)
        LLVMSetInstructionCallConv(members->sites->pdata[i], convention);
}

void group_add_attribute(const group *members, unsigned index, LLVMAttributeRef attribute) {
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
        if (!may_call(sites->pdata[i], function))
            g_ptr_array_remove_index(sites, i);
    }
    return sites;
}

void group_add_flag(const group *members, unsigned index, const char *attribute) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(group_leader(members)));
    group_add_attribute(members, index,
                        LLVMCreateEnumAttribute(context, ir_attribute_kind(attribute), 0));
}

void group_pass_byval(const group *members, unsigned position, LLVMTypeRef type,
                      unsigned alignment) {
    LLVMContextRef context = LLVMGetTypeContext(type);
    group_add_attribute(members, position + 1,
                        LLVMCreateTypeAttribute(context, ir_attribute_kind("byval"), type));
    group_add_attribute(members, position + 1,
                        LLVMCreateEnumAttribute(context, ir_attribute_kind("align"), alignment));
}
