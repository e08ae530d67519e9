// Keeps base and derived pointers alive across a call that collects, and reads through them on
// both of its edges.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/safepoints.h"

enum { MAX_HELD = 10 };

struct held {
    LLVMValueRef pointer; // A reference, or a vector of them.
    int64_t excess;       // The bytes to go back by to be inside the object.
};

static LLVMValueRef offset_by(mutation *m, LLVMValueRef pointer, int64_t bytes, bool opaque) {
    LLVMValueRef offset = int_constant(int_type(m, 64), bytes);
    if (opaque)
        offset = opaque_constant(m, offset);
    return LLVMBuildGEP2(m->builder, int_type(m, 8), pointer, &offset, 1, "");
}

static LLVMValueRef inside_object(mutation *m, LLVMValueRef object) {
    const unsigned word = rng_below(m->rng, OBJECT_WORDS);
    return word ? offset_by(m, object, 8 * (int64_t)word, rng_percent(m->rng, 50)) : object;
}

static LLVMValueRef merge_by_phi(mutation *m, LLVMValueRef site, LLVMValueRef first,
                                 LLVMValueRef object) {
    LLVMValueRef condition = any_condition(m);
    LLVMBasicBlockRef join = open_gap(m, site), from[] = {LLVMGetInsertBlock(m->builder), NULL};
    from[1] = new_block(m);
    LLVMBuildCondBr(m->builder, condition, join, from[1]);
    LLVMPositionBuilderAtEnd(m->builder, from[1]);
    const unsigned mark = m->live->len;
    LLVMValueRef choices[] = {first, inside_object(m, object)};
    withdraw_since(m, mark);
    LLVMBuildBr(m->builder, join);
    LLVMPositionBuilderBefore(m->builder, site);
    LLVMValueRef phi = LLVMBuildPhi(m->builder, reference_type(m), "");
    LLVMAddIncoming(phi, choices, from, 2);
    return phi;
}

static LLVMValueRef gather_into_vector(mutation *m, const LLVMValueRef *objects, unsigned count) {
    const unsigned lanes = rng_between(m->rng, 1, 4);
    LLVMValueRef vector = LLVMConstNull(LLVMVectorType(reference_type(m), lanes)), words[4];
    for (unsigned i = 0; i < lanes; i++) {
        vector = LLVMBuildInsertElement(m->builder, vector, objects[i % count],
                                        int_constant(int_type(m, 32), i), "");
        words[i] = int_constant(int_type(m, 64), rng_below(m->rng, OBJECT_WORDS));
    }
    if (rng_percent(m->rng, 40))
        return vector;
    LLVMValueRef offsets = LLVMConstVector(words, lanes);
    LLVMValueRef from = rng_percent(m->rng, 25) ? objects[0] : vector;
    return LLVMBuildGEP2(m->builder, int_type(m, 64), from, &offsets, 1, "");
}

static struct held derive(mutation *m, LLVMValueRef site, const LLVMValueRef *objects,
                          unsigned count) {
    LLVMValueRef object = objects[rng_below(m->rng, count)];
    LLVMValueRef other = objects[rng_below(m->rng, count)];
    switch (rng_below(m->rng, 8)) {
    case 0: {
        const int64_t distance = (int64_t)64 << rng_below(m->rng, 28);
        const int64_t excess = rng_percent(m->rng, 50) ? distance : -distance;
        return (struct held){offset_by(m, object, excess, rng_percent(m->rng, 70)), excess};
    }
    case 1: {
        LLVMValueRef condition = any_condition(m), inside = inside_object(m, object);
        return (struct held){LLVMBuildSelect(m->builder, condition, inside, other, ""), 0};
    }
    case 2:
        return (struct held){merge_by_phi(m, site, other, object), 0};
    case 3:
        if (swarm_allows(m, "pointer-vector", 50))
            return (struct held){gather_into_vector(m, objects, count), 0};
        return (struct held){object, 0};
    case 4: {
        LLVMValueRef known = pick_object(m);
        return (struct held){known ? known : object, 0};
    }
    default:
        return (struct held){inside_object(m, object), 0};
    }
}

static void read_through(mutation *m, const struct held *held, unsigned count) {
    LLVMValueRef pointers[MAX_HELD];
    for (unsigned i = 0; i < count; i++) {
        pointers[i] = held[i].pointer;
        if (held[i].excess)
            pointers[i] = offset_by(m, pointers[i], -held[i].excess, true);
        if (ir_is_vector(LLVMTypeOf(pointers[i]))) {
            const unsigned lane = rng_below(m->rng, ir_lane_count(LLVMTypeOf(pointers[i])));
            LLVMValueRef index = opaque_constant(m, int_constant(int_type(m, 32), lane));
            pointers[i] = LLVMBuildExtractElement(m->builder, pointers[i], index, "");
        }
    }
    observe_payloads(m, pointers, count);
}

// The site, or a new one before it, at which a collection happens.
static LLVMValueRef collecting_site(mutation *m, LLVMValueRef site) {
    if (!is_open_site(site) && rng_percent(m->rng, 30))
        return build_collection(m);
    const struct value_facts *facts = facts_of(m, site);
    if (is_open_site(site) && facts && facts->ever_collected)
        return site;
    site = open_site_at(m, site);
    g_autoptr(signature_group) callees = group_called_by(site, SHARE_PARAMETERS);
    if (!callees)
        return NULL;
    place_before(m, function_start(group_leader(callees)));
    build_collection(m);
    return site;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    if (!(site = collecting_site(m, site)) || !(site = make_safepoint(m, site)))
        return false;
    place_before(m, site);
    LLVMValueRef objects[MAX_HELD];
    struct held held[MAX_HELD];
    const unsigned count = rng_between(m->rng, 1, rng_percent(m->rng, 15) ? MAX_HELD : 3);
    const unsigned object_count = rng_between(m->rng, 1, count);
    for (unsigned i = 0; i < object_count; i++)
        objects[i] = new_object(m);
    for (unsigned i = 0; i < count; i++)
        held[i] = derive(m, site, objects, object_count);

    place_before(m, after_site(site));
    read_through(m, held, count);
    LLVMValueRef in_pad = own_pad_start(site);
    if (in_pad && wants_token_pads(ir_function_of(site))) {
        place_before(m, in_pad);
        read_through(m, held, rng_between(m->rng, 1, count));
    }
    return fix_up_calls(m);
}

const struct mutator hold_references_mutator = {.rewrite = rewrite};
