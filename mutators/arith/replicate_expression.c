// Copies an expression several times with small differences, as unrolling does. The original is the
// first lane, so the copies share scalars with code that has other users.
#include "mutators/toolkit/expressions/bundles.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/expressions/trees.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_COPIES = 48 };

struct replication {
    struct forest forest;
    unsigned budget; // How many more of the original's instructions may be copied.
    unsigned count;
    struct bundle done[MOST_COPIES * MAX_ARITY + 1];
};

static struct bundle vary_leaf(mutation *m, const struct forest *forest, LLVMValueRef leaf) {
    LLVMTypeRef type = LLVMTypeOf(leaf);
    bool varies = rng_percent(m->rng, forest->count == 0 && !LLVMIsConstant(leaf) ? 90 : 35);
    struct bundle bundle = {0};
    if (varies && !LLVMIsConstant(leaf))
        bundle = fresh_bundle(m, forest, type);
    for (unsigned i = 1; i < forest->width; i++) {
        if (!bundle.lanes[i])
            bundle.lanes[i] = varies || is_odd_lane(m, forest) ? random_constant(m, type) : leaf;
    }
    bundle.lanes[0] = leaf;
    return bundle;
}

static LLVMValueRef copy_with_a_difference(mutation *m, LLVMValueRef model,
                                           const LLVMValueRef *operands) {
    const struct operation *operation = operation_of(model);
    unsigned roll = rng_below(m->rng, 100);
    if (!operation || roll < 20)
        return model;
    if (roll < 50 && !(operation->group & COMPARES))
        return operands[0];
    if (roll < 70 && operation->arity == 2)
        return build_operation(m, operation, (LLVMValueRef[]){operands[1], operands[0]});
    return build_operation(m, random_operation(m, operation->group, LLVMTypeOf(operands[0])),
                           operands);
}

static struct bundle replicate(mutation *m, struct replication *work, LLVMValueRef value) {
    for (unsigned i = 0; i < work->count; i++) {
        if (work->done[i].lanes[0] == value)
            return work->done[i];
    }
    struct forest *forest = &work->forest;
    unsigned arity = work->budget > 0 ? lanewise_arity(value) : 0;
    struct bundle bundle = {{value}}, operands[MAX_ARITY] = {0};
    if (arity == 0)
        bundle = vary_leaf(m, forest, value);
    else
        work->budget--;
    for (unsigned i = 0; i < arity; i++)
        operands[i] = replicate(m, work, LLVMGetOperand(value, i));
    for (unsigned i = 1; i < forest->width && arity > 0; i++) {
        LLVMValueRef own[] = {operands[0].lanes[i], operands[1].lanes[i], operands[2].lanes[i]};
        bool differs = is_odd_lane(m, forest) && rng_percent(m->rng, 60);
        bundle.lanes[i] = (differs ? copy_with_a_difference : rebuild_lanewise)(m, value, own);
    }
    if (!LLVMIsConstant(value)) {
        add_bundle(m, forest, bundle);
        work->done[work->count++] = bundle;
    }
    return bundle;
}

static bool applies(mutation *m, LLVMValueRef site) {
    LLVMValueRef root = LLVMGetPreviousInstruction(site);
    return root && lanewise_arity(root) && !ir_is_vector(LLVMTypeOf(root)) &&
           lanewise_arity(LLVMGetOperand(root, 0)) && was_defined(m, root) && has_room(m, site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct replication work = {.forest = new_forest(m)};
    work.budget = MIN(MOST_COPIES / work.forest.width, 12);
    replicate(m, &work, LLVMGetPreviousInstruction(site));
    if (rng_percent(m->rng, 30))
        grow_forest(m, &work.forest);
    consume_forest(m, &work.forest);
    return true;
}

const struct mutator replicate_expression_mutator = {applies, rewrite};
