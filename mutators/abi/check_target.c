// Checks a call's target with llvm.type.test, as control-flow integrity does. lowertypetests then
// sends the call through a jump table.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(mutation *m, LLVMValueRef site) {
    return is_own_site(site) && swarm_allows(m, "llvm.type.test", 15);
}

static LLVMMetadataRef type_id(mutation *m, unsigned number) {
    g_autofree char *name = g_strdup_printf("type%u", number);
    return LLVMMDStringInContext2(m->context, name, strlen(name));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_PARAMETERS);
    if (!members)
        return false;
    LLVMMetadataRef member[] = {LLVMValueAsMetadata(LLVMConstNull(int_type(m, 64))),
                                type_id(m, rng_below(m->rng, 2))};
    for (unsigned i = 0; i < members->functions->len; i++)
        LLVMGlobalSetMetadata(members->functions->pdata[i],
                              LLVMGetMDKindIDInContext(m->context, "type", strlen("type")),
                              LLVMMDNodeInContext2(m->context, member, 2));
    LLVMValueRef target = site_target(site);
    if (LLVMIsAConstant(target))
        target = opaque_constant(m, target);
    LLVMSetOperand(site, site_target_operand(site), target);
    LLVMValueRef arguments[] = {
        target,
        LLVMMetadataAsValue(m->context, rng_percent(m->rng, 75) ? member[1] : type_id(m, 0))};
    observe(m, ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.type.test", NULL, 0),
                             arguments, 2));
    return fix_up_calls(m);
}

const struct mutator check_target_mutator = {applies, rewrite};
