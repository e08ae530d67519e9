// Copies a computation from another case, on this case's values.
#include "mutators/splice/donor.h"
#include "mutators/toolkit/tidy.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_INSTRUCTIONS = 10 };

struct transfer {
    GHashTable *copies; // From the donor's values.
    unsigned room;
};

static bool is_portable(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !is_pure(value) || !is_plain_data(LLVMTypeOf(value)))
        return false;
    int operands =
        ir_is_call(value) ? (int)LLVMGetNumArgOperands(value) : LLVMGetNumOperands(value);
    for (int i = 0; i < operands; i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        // A constant expression or aggregate of them could name one of the donor's globals.
        bool is_compound = LLVMIsConstant(operand) && LLVMGetNumOperands(operand) > 0;
        for (int lane = 0; is_compound && lane < LLVMGetNumOperands(operand); lane++) {
            if (LLVMGetNumOperands(LLVMGetOperand(operand, lane)) > 0 ||
                LLVMIsAGlobalValue(LLVMGetOperand(operand, lane)))
                return false;
        }
        if (!is_plain_data(LLVMTypeOf(operand)))
            return false;
    }
    return !LLVMHasMetadata(value) && (!ir_is_call(value) || LLVMGetNumOperandBundles(value) == 0);
}

static LLVMValueRef copy_value(mutation *m, struct transfer *transfer, LLVMValueRef value) {
    if (LLVMIsAFunction(value))
        return ir_declare(m->module, ir_name(value), LLVMGlobalGetValueType(value));
    LLVMValueRef copy =
        LLVMIsConstant(value) ? value : g_hash_table_lookup(transfer->copies, value);
    if (copy)
        return copy;
    if (transfer->room == 0 || !is_portable(value)) {
        copy = variable_value(m, LLVMTypeOf(value));
    } else {
        transfer->room--;
        copy = LLVMInstructionClone(value);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LLVMSetOperand(copy, i, copy_value(m, transfer, LLVMGetOperand(value, i)));
        LLVMInsertIntoBuilder(m->builder, copy);
    }
    g_hash_table_insert(transfer->copies, value, copy);
    return copy;
}

// The end of a chain of at least two.
static LLVMValueRef pick_root(mutation *m, LLVMModuleRef donor) {
    g_autoptr(GPtrArray) all = ir_all_instructions(donor);
    LLVMValueRef picked = NULL;
    for (unsigned i = 0, seen = 0; i < all->len; i++) {
        LLVMValueRef it = all->pdata[i];
        if (is_portable(it) && is_portable(LLVMGetOperand(it, 0)) && rng_below(m->rng, ++seen) == 0)
            picked = it;
    }
    return picked;
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    LLVMModuleRef donor = parse_donor(m);
    if (!donor)
        return false;
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    struct transfer transfer = {copies, rng_between(m->rng, 2, MOST_INSTRUCTIONS)};
    LLVMValueRef root = pick_root(m, donor);
    if (root)
        consume(m, copy_value(m, &transfer, root));
    LLVMDisposeModule(donor);
    return root;
}

const struct mutator splice_expression_mutator = {has_donor, rewrite};
