// After Braun et al., "Simple and Efficient Construction of Static Single Assignment Form".
#include "mutators/toolkit/gc/ssa.h"

#include "ir/cfg.h"
#include "ir/instructions.h"

struct renaming {
    LLVMValueRef value;
    const GPtrArray *versions;
    GHashTable *at_start; // From a block to its phi.
    GPtrArray *phis;
};

static LLVMValueRef latest_from(struct renaming *renaming, LLVMBasicBlockRef block,
                                LLVMValueRef last);

static LLVMValueRef latest_at_end(struct renaming *renaming, LLVMBasicBlockRef block) {
    return latest_from(renaming, block, LLVMGetLastInstruction(block));
}

static LLVMValueRef latest_at_start(struct renaming *renaming, LLVMBasicBlockRef block) {
    LLVMValueRef phi = g_hash_table_lookup(renaming->at_start, block);
    if (phi)
        return phi;
    g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
    if (predecessors->len == 0)
        return renaming->value;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetFirstInstruction(block));
    phi = LLVMBuildPhi(builder, LLVMTypeOf(renaming->value), "");
    g_hash_table_insert(renaming->at_start, block, phi);
    g_ptr_array_add(renaming->phis, phi);
    for (unsigned i = 0; i < predecessors->len; i++) {
        LLVMBasicBlockRef from = predecessors->pdata[i];
        LLVMValueRef incoming = latest_at_end(renaming, from);
        LLVMAddIncoming(phi, &incoming, &from, 1);
    }
    return phi;
}

// The version that holds once `last` has run, or at the block's start for NULL.
static LLVMValueRef latest_from(struct renaming *renaming, LLVMBasicBlockRef block,
                                LLVMValueRef last) {
    for (LLVMValueRef at = last; at; at = LLVMGetPreviousInstruction(at)) {
        if (at == renaming->value || g_ptr_array_find((GPtrArray *)renaming->versions, at, NULL))
            return at;
    }
    return latest_at_start(renaming, block);
}

// The one value other than itself that a phi merges, or NULL.
static LLVMValueRef sole_input(LLVMValueRef phi) {
    LLVMValueRef sole = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, i);
        if (input == phi || input == sole)
            continue;
        if (sole)
            return NULL;
        sole = input;
    }
    return sole;
}

static void remove_trivial_phis(GPtrArray *phis) {
    for (unsigned i = 0; i < phis->len;) {
        LLVMValueRef sole = sole_input(phis->pdata[i]);
        if (!sole) {
            i++;
            continue;
        }
        LLVMReplaceAllUsesWith(phis->pdata[i], sole);
        ir_erase(g_ptr_array_remove_index(phis, i));
        i = 0;
    }
}

void use_latest_version(LLVMValueRef value, const GPtrArray *versions) {
    g_autoptr(GHashTable) at_start = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) phis = g_ptr_array_new();
    struct renaming renaming = {value, versions, at_start, phis};
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    FOR_EACH_USE(use, value) {
        g_ptr_array_add(users, LLVMGetUser(use));
    }
    for (unsigned i = 0; i < users->len; i++) {
        LLVMValueRef user = users->pdata[i];
        for (int operand = 0; operand < LLVMGetNumOperands(user); operand++) {
            if (LLVMGetOperand(user, operand) != value)
                continue;
            LLVMSetOperand(user, operand,
                           LLVMIsAPHINode(user)
                               ? latest_at_end(&renaming, LLVMGetIncomingBlock(user, operand))
                               : latest_from(&renaming, LLVMGetInstructionParent(user),
                                             LLVMGetPreviousInstruction(user)));
        }
    }
    remove_trivial_phis(phis);
}
