// Gives one call the constructs of several families at once: a list, a phi, a safepoint and a pad.
// Single steps seldom pick the same call three times.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/eh/exceptions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/safepoints.h"
#include "mutators/toolkit/vararg/extend.h"

extern const struct mutator hold_references_mutator;

static bool is_asked(const mutation *m, enum family family) {
    return m->asked_families & FAMILY_BIT(family);
}

static bool applies(mutation *m, LLVMValueRef site) {
    return is_open_site(site) && LLVMIsAFunction(site_target(site)) &&
           is_asked(m, FAMILY_VARARG) + is_asked(m, FAMILY_STATEPOINT) + is_asked(m, FAMILY_EH) > 1;
}

static bool wants(mutation *m, enum family family) {
    return is_asked(m, family) && rng_percent(m->rng, 80);
}

static LLVMValueRef with_list(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_EVERYTHING);
    unsigned position;
    if (!members || !g_ptr_array_find(members->sites, site, &position) ||
        !extend_list(m, members, 0, random_payload_count(m)))
        return NULL;
    return members->sites->pdata[position];
}

// Returns one of the callee's sites, which the throw may have replaced.
static LLVMValueRef with_throw(mutation *m, LLVMValueRef callee) {
    LLVMValueRef position = LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(callee));
    if (!LLVMIsAReturnInst(position) || !can_insert_before(position) || !throw_before(m, position))
        return NULL;
    g_autoptr(GPtrArray) sites = sites_calling(callee);
    return sites->pdata[rng_below(m->rng, sites->len)];
}

// Its last argument then comes from either arm of a new branch.
static void with_phi(mutation *m, LLVMValueRef site) {
    const unsigned count = site_argument_count(site);
    LLVMValueRef values[] = {count ? site_argument(site, count - 1) : NULL, NULL};
    if (!count || !is_plain_data(LLVMTypeOf(values[0])))
        return;
    place_before(m, site);
    LLVMValueRef condition = any_condition(m);
    LLVMBasicBlockRef join = open_gap(m, site),
                      from[] = {LLVMGetInsertBlock(m->builder), new_block(m)};
    LLVMBuildCondBr(m->builder, condition, join, from[1]);
    LLVMPositionBuilderAtEnd(m->builder, from[1]);
    values[1] = payload_value(m, LLVMTypeOf(values[0]));
    LLVMBuildBr(m->builder, join);
    LLVMValueRef phi = new_phi(m, join, LLVMTypeOf(values[0]));
    LLVMAddIncoming(phi, values, from, 2);
    LLVMSetOperand(site, site_argument_operand(site, count - 1), phi);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    if (wants(m, FAMILY_VARARG) && !(site = with_list(m, site)))
        return false;
    if (rng_percent(m->rng, 60))
        with_phi(m, site);
    // The safepoint comes before the pad, so that the pad has a token.
    const bool collects = wants(m, FAMILY_STATEPOINT);
    if (collects && !(site = make_safepoint(m, site)))
        return false;
    if (wants(m, FAMILY_EH) && !(site = with_throw(m, site_target(site))))
        return false;
    if (!collects || !is_open_site(site))
        return fix_up_calls(m);
    place_before(m, site);
    return hold_references_mutator.rewrite(m, site);
}

const struct mutator cross_families_mutator = {applies, rewrite};
