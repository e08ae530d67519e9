#include "mutators/toolkit/fixup/rare_calls.h"

#include "ir/statepoints.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"

static LLVMTypeRef result_type(LLVMValueRef site) {
    return LLVMGetReturnType(site_type(site));
}

static bool is_safepoint(LLVMValueRef site) {
    g_autoptr(GPtrArray) state = ir_bundle(site, "deopt");
    return ir_is_statepoint(site) || state ||
           (LLVMGetGC(ir_function_of(site)) && !module_has_statepoints(ir_module_of(site)));
}

static bool is_safepoint_with_split_result(const mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = result_type(site);
    return !is_void(type) && (ir_is_aggregate(type) || allocation_size(m, type) >= 16) &&
           !returns_in_registers(type) && is_safepoint(site);
}

// The unwinder restores only the registers that C functions preserve.
static bool unwinds_through_extra_saves(G_GNUC_UNUSED const mutation *m, LLVMValueRef site) {
    return LLVMIsAInvokeInst(site) && saves_extra_registers(LLVMGetInstructionCallConv(site));
}

static bool is_cold_with_result(G_GNUC_UNUSED const mutation *m, LLVMValueRef site) {
    return LLVMGetInstructionCallConv(site) == LLVMColdCallConv && !is_void(result_type(site));
}

static bool passes_narrow_windows_list(const mutation *m, LLVMValueRef site) {
    if (LLVMGetInstructionCallConv(site) != LLVMWin64CallConv)
        return false;
    for (unsigned i = LLVMCountParamTypes(site_type(site)); i < site_argument_count(site); i++) {
        LLVMValueRef argument = site_argument(site, i);
        if (allocation_size(m, LLVMTypeOf(argument)) < 8)
            return true;
    }
    return false;
}

static bool is_safepoint_with_floating_list(G_GNUC_UNUSED const mutation *m, LLVMValueRef site) {
    for (unsigned i = LLVMCountParamTypes(site_type(site)); i < site_argument_count(site); i++) {
        LLVMTypeRef type = LLVMTypeOf(site_argument(site, i));
        if (is_floating(type) || ir_is_vector(type))
            return is_safepoint(site);
    }
    return false;
}

static const struct rare_call {
    const char *name;
    unsigned percent; // Of cases that may have it.
    bool (*holds)(const mutation *m, LLVMValueRef site);
} RARE_CALLS[] = {
    {"split-safepoint-result", 8, is_safepoint_with_split_result},
    {"floating-safepoint-list", 20, is_safepoint_with_floating_list},
    {"unwound-extra-saves", 30, unwinds_through_extra_saves},
    {"cold-result", 30, is_cold_with_result},
    {"narrow-windows-list", 25, passes_narrow_windows_list},
};

bool swarm_allows_rare_calls(const mutation *m) {
    g_autoptr(GPtrArray) sites = all_sites(m->module, NULL);
    for (const struct rare_call *it = RARE_CALLS; it < RARE_CALLS + G_N_ELEMENTS(RARE_CALLS);
         it++) {
        if (swarm_allows(m, it->name, it->percent))
            continue;
        for (unsigned i = 0; i < sites->len; i++) {
            if (is_own_site(sites->pdata[i]) && it->holds(m, sites->pdata[i]))
                return false;
        }
    }
    return true;
}
