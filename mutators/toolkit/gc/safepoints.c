#include "mutators/toolkit/gc/safepoints.h"

#include "ir/statepoints.h"
#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/gc/liveness.h"
#include "mutators/toolkit/gc/relocation.h"

#define LEAF "gc-leaf-function"

// Gives the function the module's collector.
static void make_managed(mutation *m, LLVMValueRef function) {
    // The inliner stops at a change of collector, so a module has one.
    const char *collector = swarm_allows(m, "coreclr", 10) ? "coreclr" : "statepoint-example";
    FOR_EACH_FUNCTION(other, m->module) {
        if (LLVMGetGC(other))
            collector = LLVMGetGC(other);
    }
    g_autofree char *copy = g_strdup(collector);
    LLVMSetGC(function, copy);
}

static LLVMValueRef first_landingpad(LLVMValueRef function) {
    FOR_EACH_BLOCK(block, function) {
        LLVMValueRef first = ir_first_non_phi(block);
        if (first && LLVMIsALandingPadInst(first))
            return first;
    }
    return NULL;
}

bool wants_token_pads(LLVMValueRef function) {
    LLVMValueRef landing = first_landingpad(function);
    if (landing)
        return LLVMGetTypeKind(LLVMTypeOf(landing)) == LLVMTokenTypeKind;
    return LLVMGetGC(function) != NULL;
}

// A statepoint cannot wrap a variadic call that has a result, so the result moves to plain memory.
static LLVMValueRef make_wrappable(mutation *m, LLVMValueRef site) {
    if (can_be_statepoint(site))
        return site;
    if (!is_own_site(site) || ir_is_musttail(site))
        return NULL;
    g_autoptr(signature_group) members = group_called_by(site, SHARE_EVERYTHING);
    unsigned position;
    if (!members || !g_ptr_array_find(members->sites, site, &position) ||
        !group_return_in_memory(m, members, false))
        return NULL;
    return members->sites->pdata[position];
}

LLVMValueRef make_explicit_safepoint(mutation *m, LLVMValueRef site) {
    if (!(site = make_wrappable(m, site)))
        return NULL;
    make_managed(m, ir_function_of(site));
    return make_statepoint(site);
}

LLVMValueRef make_safepoint(mutation *m, LLVMValueRef site) {
    if (module_uses_gc(m->module) ? module_has_statepoints(m->module) : rng_percent(m->rng, 55))
        return make_explicit_safepoint(m, site);
    if (!(site = make_wrappable(m, site)))
        return NULL;
    make_managed(m, ir_function_of(site));
    return site;
}

static bool holds_references_across(LLVMValueRef site) {
    g_autoptr(GPtrArray) references = references_in(ir_function_of(site));
    for (unsigned i = 0; i < references->len; i++) {
        g_autoptr(GArray) crossings = sites_crossed_by(references->pdata[i]);
        for (unsigned j = 0; j < crossings->len; j++) {
            if (g_array_index(crossings, struct crossing, j).site == site)
                return true;
        }
    }
    return false;
}

static bool has_deopt_state(LLVMValueRef site) {
    g_autoptr(GPtrArray) state = ir_bundle(site, "deopt");
    return state != NULL;
}

static void drop_leaf_promises(const GPtrArray *sites, const collectors *collecting) {
    for (unsigned i = 0; i < sites->len; i++) {
        if (!may_collect(collecting, sites->pdata[i]))
            continue;
        ir_remove_attribute(sites->pdata[i], FUNCTION_INDEX, LEAF);
        ir_remove_attribute(ir_function_of(sites->pdata[i]), FUNCTION_INDEX, LEAF);
    }
}

// A site that the collector must see, but would not as it stands; else NULL.
static LLVMValueRef find_missing_safepoint(LLVMModuleRef module) {
    g_autoptr(collectors) collecting = find_collectors(module);
    g_autoptr(GPtrArray) sites = all_sites(module, NULL);
    drop_leaf_promises(sites, collecting);
    const bool is_explicit = module_has_statepoints(module);
    for (unsigned i = 0; i < sites->len; i++) {
        LLVMValueRef site = sites->pdata[i];
        if (!may_collect(collecting, site))
            continue;
        const bool managed = LLVMGetGC(ir_function_of(site));
        if (managed && !is_explicit ? !can_be_statepoint(site)
                                    : !(managed && ir_is_statepoint(site)) &&
                                          (has_deopt_state(site) || holds_references_across(site)))
            return site;
    }
    return NULL;
}

static void forbid_inlining(LLVMValueRef holder) {
    ir_remove_attribute(holder, FUNCTION_INDEX, "alwaysinline");
    ir_add_attribute(holder, FUNCTION_INDEX, "noinline", 0);
}

// What rewrite-statepoints-for-gc cannot lower must stay out of managed functions, which inlining
// in either direction would undo.
static bool prepare_for_rewriting(LLVMModuleRef module, LLVMValueRef function) {
    g_autoptr(GPtrArray) sites = all_sites(module, function);
    bool foreign = first_landingpad(function) && !wants_token_pads(function);
    for (unsigned i = 0; i < sites->len; i++) {
        LLVMValueRef site = sites->pdata[i];
        if (ir_is_musttail(site))
            foreign = true;
        else if (is_own_site(site) && !can_be_statepoint(site) && LLVMGetGC(function))
            ir_add_string_attribute(site, FUNCTION_INDEX, LEAF, "");
        else if (is_own_site(site) && !can_be_statepoint(site))
            foreign = true;
        // Inlining moves or drops the state, which the program's output includes.
        if (has_deopt_state(site))
            forbid_inlining(site);
    }
    if (!foreign)
        return true;
    forbid_inlining(function);
    for (unsigned i = 0; i < sites->len; i++) {
        if (is_own_site(sites->pdata[i]))
            forbid_inlining(sites->pdata[i]);
    }
    return !LLVMGetGC(function);
}

static bool complete_statepoints(mutation *m, LLVMValueRef function) {
    g_autoptr(GPtrArray) sites = all_sites(m->module, function);
    for (unsigned i = 0; i < sites->len; i++) {
        LLVMValueRef site = sites->pdata[i];
        if (ir_is_statepoint(site) && !can_be_statepoint(site))
            return false;
        if (ir_is_statepoint(site))
            make_managed(m, function);
    }
    g_autoptr(collectors) collecting = find_collectors(m->module);
    return !LLVMGetGC(function) || relocate_references(m, function, collecting);
}

bool fix_up_references(mutation *m) {
    if (!module_uses_gc(m->module))
        return true;
    for (LLVMValueRef site; (site = find_missing_safepoint(m->module));) {
        if (!make_safepoint(m, site))
            return false;
    }
    const bool is_explicit = module_has_statepoints(m->module);
    FOR_EACH_FUNCTION(function, m->module) {
        if (LLVMIsDeclaration(function) || is_checksum_function(function))
            continue;
        if (!(is_explicit ? complete_statepoints(m, function)
                          : prepare_for_rewriting(m->module, function)))
            return false;
    }
    return true;
}
