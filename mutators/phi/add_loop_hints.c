// Asks for a transformation of one loop, as a pragma does. The oracle drops a request to vectorize
// where it would let LLVM reorder floating-point operations.
#include "ir/dominators.h"
#include "mutators/toolkit/toolkit.h"

#include <string.h>

static const struct hint {
    const char *name;
    unsigned percent;
    unsigned bits; // Of its value; 0 where it has none.
    int values[4];
} hints[] = {
    {"llvm.loop.vectorize.enable", 50, 1, {1, 1, 1, 1}},
    {"llvm.loop.vectorize.width", 50, 32, {2, 4, 8, 16}},
    {"llvm.loop.vectorize.predicate.enable", 30, 1, {1, 1, 1, 0}},
    {"llvm.loop.interleave.count", 35, 32, {1, 2, 2, 4}},
    {"llvm.loop.unroll.count", 15, 32, {2, 3, 4, 8}},
    {"llvm.loop.unroll.enable", 8, 0, {0}},
    {"llvm.loop.unroll.disable", 15, 0, {0}},
    {"llvm.loop.distribute.enable", 10, 1, {1, 1, 1, 1}},
};

static bool is_latch(LLVMValueRef branch) {
    g_autoptr(dominators) tree = dominators_new(ir_function_of(branch));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        if (block_dominates(tree, LLVMGetSuccessor(branch, i), LLVMGetInstructionParent(branch)))
            return true;
    }
    return false;
}

static bool applies(mutation *m, LLVMValueRef site) {
    return ir_opcode(site) == LLVMBr && runs_in_a_loop(m, site) &&
           !ir_attribute(ir_function_of(site), FUNCTION_INDEX, "optnone") && is_latch(site);
}

static LLVMMetadataRef hint_node(mutation *m, const struct hint *hint) {
    LLVMMetadataRef parts[2] = {LLVMMDStringInContext2(m->context, hint->name, strlen(hint->name))};
    if (hint->bits)
        parts[1] = LLVMValueAsMetadata(
            int_constant(int_type(m, hint->bits), RNG_PICK(m->rng, hint->values)));
    return LLVMMDNodeInContext2(m->context, parts, hint->bits ? 2 : 1);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    // A loop's node starts with itself.
    LLVMMetadataRef parts[1 + G_N_ELEMENTS(hints)] = {LLVMTemporaryMDNode(m->context, NULL, 0)};
    unsigned count = 1;
    for (const struct hint *hint = hints; hint < hints + G_N_ELEMENTS(hints); hint++) {
        if (rng_percent(m->rng, hint->percent))
            parts[count++] = hint_node(m, hint);
    }
    LLVMMetadataRef node = LLVMMDNodeInContext2(m->context, parts, count);
    LLVMMetadataReplaceAllUsesWith(parts[0], node);
    unsigned kind = LLVMGetMDKindIDInContext(m->context, "llvm.loop", strlen("llvm.loop"));
    LLVMSetMetadata(site, kind, LLVMMetadataAsValue(m->context, node));
    return count > 1;
}

const struct mutator add_loop_hints_mutator = {applies, rewrite};
