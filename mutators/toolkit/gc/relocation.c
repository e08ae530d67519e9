#include "mutators/toolkit/gc/relocation.h"

#include "ir/statepoints.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/gc/bases.h"
#include "mutators/toolkit/gc/liveness.h"
#include "mutators/toolkit/gc/ssa.h"

enum { MAX_ROUNDS = 400 }; // A function that needs more is too large to be a good case.

// A relocate finds its statepoint through the pad's only predecessor, so the invoke gets its own.
static void unshare_pad(LLVMValueRef invoke) {
    LLVMBasicBlockRef shared = LLVMGetUnwindDest(invoke);
    g_autoptr(GPtrArray) predecessors = ir_predecessors(shared);
    LLVMValueRef landing = ir_first_non_phi(shared);
    for (unsigned i = 0; i < predecessors->len; i++) {
        LLVMBasicBlockRef own =
            ir_split_edge(LLVMGetBasicBlockTerminator(predecessors->pdata[i]), 1);
        g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetFirstInstruction(own));
        LLVMInsertIntoBuilder(builder, LLVMInstructionClone(landing));
    }
    ir_erase(landing);
}

enum readiness { READY, CHANGED, IMPOSSIBLE };

static enum readiness prepare_pad(LLVMValueRef invoke) {
    LLVMBasicBlockRef pad = LLVMGetUnwindDest(invoke);
    LLVMValueRef landing = ir_first_non_phi(pad);
    if (LLVMGetTypeKind(LLVMTypeOf(landing)) != LLVMTokenTypeKind)
        return IMPOSSIBLE;
    g_autoptr(GPtrArray) predecessors = ir_predecessors(pad);
    if (predecessors->len == 1 && LLVMGetFirstInstruction(pad) == landing)
        return READY;
    if (predecessors->len > 1) {
        unshare_pad(invoke);
        return CHANGED;
    }
    for (LLVMValueRef phi; (phi = LLVMGetFirstInstruction(pad)) != landing; ir_erase(phi))
        LLVMReplaceAllUsesWith(phi, LLVMGetIncomingValue(phi, 0));
    return CHANGED;
}

// Makes room for a relocate. A change can replace any phi, and the site.
static enum readiness prepare(const struct crossing *crossing) {
    LLVMValueRef site = crossing->site;
    if (!ir_is_statepoint(site)) {
        if (!can_be_statepoint(site))
            return IMPOSSIBLE;
        make_statepoint(site);
        return CHANGED;
    }
    if (!LLVMIsAInvokeInst(site))
        return READY;
    if (crossing->unwinding)
        return prepare_pad(site);
    LLVMBasicBlockRef normal = LLVMGetNormalDest(site);
    return LLVMGetInstructionParent(after_site(site)) == normal ? READY : CHANGED;
}

static unsigned position_in(GPtrArray *live, LLVMValueRef value) {
    unsigned position;
    if (g_ptr_array_find(live, value, &position))
        return position;
    g_ptr_array_add(live, value);
    return live->len - 1;
}

static LLVMValueRef existing_relocate(LLVMValueRef first, LLVMValueRef value) {
    for (LLVMValueRef at = first; at != skip_projections(first); at = LLVMGetNextInstruction(at)) {
        if (ir_is_relocate(at) && statepoint_of(at) && relocated_value(at) == value)
            return at;
    }
    return NULL;
}

// Lists the pair in the statepoint, which is replaced, and returns the relocated value.
static LLVMValueRef relocate_at(mutation *m, struct crossing *crossing, LLVMValueRef base,
                                LLVMValueRef value) {
    LLVMValueRef site = crossing->site, first;
    if (!LLVMIsAInvokeInst(site))
        first = LLVMGetNextInstruction(site);
    else
        first = ir_insertion_point(LLVMGetSuccessor(site, crossing->unwinding));
    LLVMValueRef relocate = existing_relocate(first, value);
    if (relocate)
        return relocate;

    g_autoptr(call_plan) plan = call_plan_read(site);
    GPtrArray *live = call_plan_bundle(plan, "gc-live");
    const unsigned base_index = position_in(live, base), derived_index = position_in(live, value);
    crossing->site = site = call_replace(site, plan);
    LLVMValueRef token = crossing->unwinding ? LLVMGetPreviousInstruction(first) : site;
    relocate = build_relocate(first, token, LLVMTypeOf(value), base_index, derived_index);
    if (swarm_allows(m, "cold-relocates", 40))
        LLVMSetInstructionCallConv(relocate, LLVMColdCallConv);
    return relocate;
}

static void relocate_value(mutation *m, LLVMValueRef value, GArray *crossings) {
    LLVMValueRef base = base_of(value);
    g_autoptr(GPtrArray) versions = g_ptr_array_new();
    struct crossing *all = (struct crossing *)crossings->data;
    for (unsigned i = 0; i < crossings->len; i++) {
        LLVMValueRef replaced = all[i].site;
        g_ptr_array_add(versions, relocate_at(m, &all[i], base, value));
        for (unsigned other_edge = i + 1; other_edge < crossings->len; other_edge++) {
            if (all[other_edge].site == replaced)
                all[other_edge].site = all[i].site;
        }
    }
    use_latest_version(value, versions);
}

static GArray *safepoints_crossed_by(LLVMValueRef value, const collectors *collecting) {
    GArray *crossings = sites_crossed_by(value);
    for (unsigned i = crossings->len; i-- > 0;) {
        LLVMValueRef site = g_array_index(crossings, struct crossing, i).site;
        if (!ir_is_statepoint(site) && !may_collect(collecting, site))
            g_array_remove_index(crossings, i);
    }
    return crossings;
}

// Takes one step for one reference. Later ones go first, since they keep their bases alive.
static enum readiness relocate_next(mutation *m, LLVMValueRef function,
                                    const collectors *collecting) {
    g_autoptr(GPtrArray) references = references_in(function);
    for (unsigned i = references->len; i-- > 0;) {
        LLVMValueRef value = references->pdata[i];
        g_autoptr(GArray) crossings = safepoints_crossed_by(value, collecting);
        if (crossings->len == 0)
            continue;
        if (ir_is_aggregate(LLVMTypeOf(value)))
            return IMPOSSIBLE;
        for (unsigned j = 0; j < crossings->len; j++) {
            const enum readiness state = prepare(&g_array_index(crossings, struct crossing, j));
            if (state != READY)
                return state;
        }
        relocate_value(m, value, crossings);
        return CHANGED;
    }
    return READY;
}

bool relocate_references(mutation *m, LLVMValueRef function, const collectors *collecting) {
    enum readiness state = CHANGED;
    for (unsigned round = 0; round < MAX_ROUNDS && state == CHANGED; round++)
        state = relocate_next(m, function, collecting);
    return state == READY;
}
