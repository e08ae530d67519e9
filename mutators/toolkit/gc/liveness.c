#include "mutators/toolkit/gc/liveness.h"

#include "mutators/toolkit/calls/own_code.h"

// A walk backwards from the uses of a value to its definition.
struct walk {
    LLVMValueRef value;
    GHashTable *entered; // The blocks at whose start it is live.
    GArray *crossings;
};

static void note_crossing(struct walk *walk, LLVMValueRef site, bool unwinding) {
    if (!is_site(site))
        return;
    for (unsigned i = 0; i < walk->crossings->len; i++) {
        const struct crossing *known = &g_array_index(walk->crossings, struct crossing, i);
        if (known->site == site && known->unwinding == unwinding)
            return;
    }
    g_array_append_vals(walk->crossings, &(struct crossing){site, unwinding}, 1);
}

static void live_before(struct walk *walk, LLVMValueRef instruction);

static void live_on_edge(struct walk *walk, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    if (terminator == walk->value)
        return;
    if (LLVMIsAInvokeInst(terminator))
        note_crossing(walk, terminator, LLVMGetUnwindDest(terminator) == to);
    live_before(walk, terminator);
}

static void live_before(struct walk *walk, LLVMValueRef instruction) {
    for (LLVMValueRef at = instruction; (at = LLVMGetPreviousInstruction(at));) {
        if (at == walk->value)
            return;
        note_crossing(walk, at, false);
    }
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    if (!g_hash_table_add(walk->entered, block))
        return;
    g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
    for (unsigned i = 0; i < predecessors->len; i++)
        live_on_edge(walk, predecessors->pdata[i], block);
}

GArray *sites_crossed_by(LLVMValueRef value) {
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    struct walk walk = {value, entered, g_array_new(false, false, sizeof(struct crossing))};
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user)) {
            live_before(&walk, user);
            continue;
        }
        for (unsigned i = 0; i < LLVMCountIncoming(user); i++) {
            if (LLVMGetOperandUse(user, i) == use)
                live_on_edge(&walk, LLVMGetIncomingBlock(user, i), LLVMGetInstructionParent(user));
        }
    }
    return walk.crossings;
}

GPtrArray *references_in(LLVMValueRef function) {
    GPtrArray *references = g_ptr_array_new();
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (ir_holds_reference(LLVMTypeOf(LLVMGetParam(function, i))))
            g_ptr_array_add(references, LLVMGetParam(function, i));
    }
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_holds_reference(LLVMTypeOf(instruction)))
                g_ptr_array_add(references, instruction);
        }
    }
    return references;
}
