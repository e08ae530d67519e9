// Where edges meet, adds a phi or gives an old one another entry. On a back edge the entry can be
// the phi itself or a sibling, which makes cycles and swaps.
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsAPHINode(site) && is_plain_data(LLVMTypeOf(site));
}

// Built at the end of `from`; NULL where nothing can go there.
static LLVMValueRef value_from(mutation *m, LLVMBasicBlockRef from, LLVMTypeRef type) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(from);
    if (!can_insert_before(end))
        return NULL;
    place_before(m, end);
    return entry_value(m, type, 25);
}

static bool redraw_entry(mutation *m, LLVMValueRef phi, LLVMBasicBlockRef from) {
    LLVMValueRef value = value_from(m, from, LLVMTypeOf(phi));
    for (unsigned i = 0; value && i < LLVMCountIncoming(phi); i++) {
        if (LLVMGetIncomingBlock(phi, i) == from)
            LLVMSetOperand(phi, i, value);
    }
    return value;
}

static bool add_sibling(mutation *m, LLVMValueRef site) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(site);
    LLVMValueRef position = ir_insertion_point(block);
    if (!can_insert_before(position))
        return false;
    place_before(m, position);
    LLVMTypeRef type = rng_percent(m->rng, 60) ? LLVMTypeOf(site) : nearby_type(m);
    LLVMValueRef phi = new_phi(m, block, type), unset = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMCountIncoming(site); i++)
        add_incoming(phi, unset, LLVMGetIncomingBlock(site, i));
    consume(m, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (LLVMGetIncomingValue(phi, i) == unset &&
            !redraw_entry(m, phi, LLVMGetIncomingBlock(phi, i)))
            return false;
    }
    return true;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    if (rng_percent(m->rng, 50))
        return add_sibling(m, site);
    unsigned entry = rng_below(m->rng, LLVMCountIncoming(site));
    return !is_safety_critical(m, site, entry) &&
           redraw_entry(m, site, LLVMGetIncomingBlock(site, entry));
}

const struct mutator change_phis_mutator = {applies, rewrite};
