// The iterative algorithm of Cooper, Harvey and Kennedy, on blocks numbered in postorder.
#include "ir/dominators.h"

#include "ir/cfg.h"
#include "ir/instructions.h"

enum { NO_BLOCK = -1 };

struct dominators {
    GPtrArray *postorder;
    GHashTable *numbers; // Block to 1 + its place in the postorder.
    int *parents;        // The entry is its own parent.
};

static int number_of(const dominators *tree, LLVMBasicBlockRef block) {
    return GPOINTER_TO_INT(g_hash_table_lookup(tree->numbers, block)) - 1;
}

static void number_blocks(dominators *tree, LLVMBasicBlockRef entry) {
    struct visit {
        LLVMBasicBlockRef block;
        unsigned next_successor;
    } visit = {entry, 0};
    g_autoptr(GArray) path = g_array_new(false, false, sizeof visit);
    g_array_append_val(path, visit);
    g_hash_table_insert(tree->numbers, entry, NULL);
    while (path->len) {
        struct visit *top = &g_array_index(path, struct visit, path->len - 1);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(top->block);
        if (terminator && top->next_successor < LLVMGetNumSuccessors(terminator)) {
            visit.block = LLVMGetSuccessor(terminator, top->next_successor++);
            if (!g_hash_table_contains(tree->numbers, visit.block)) {
                g_hash_table_insert(tree->numbers, visit.block, NULL);
                g_array_append_val(path, visit);
            }
        } else {
            g_ptr_array_add(tree->postorder, top->block);
            g_hash_table_insert(tree->numbers, top->block, GINT_TO_POINTER(tree->postorder->len));
            g_array_set_size(path, path->len - 1);
        }
    }
}

static int common_ancestor(const dominators *tree, int left, int right) {
    while (left != right) {
        if (left < right)
            left = tree->parents[left];
        else
            right = tree->parents[right];
    }
    return left;
}

static bool update_parent(dominators *tree, int number) {
    g_autoptr(GPtrArray) predecessors = ir_predecessors(tree->postorder->pdata[number]);
    int parent = NO_BLOCK;
    for (unsigned i = 0; i < predecessors->len; i++) {
        const int from = number_of(tree, predecessors->pdata[i]);
        if (from != NO_BLOCK && tree->parents[from] != NO_BLOCK)
            parent = parent == NO_BLOCK ? from : common_ancestor(tree, parent, from);
    }
    const bool changed = tree->parents[number] != parent;
    tree->parents[number] = parent;
    return changed;
}

dominators *dominators_new(LLVMValueRef function) {
    dominators *tree = g_new0(dominators, 1);
    tree->postorder = g_ptr_array_new();
    tree->numbers = g_hash_table_new(NULL, NULL);
    if (!LLVMGetFirstBasicBlock(function))
        return tree;
    number_blocks(tree, LLVMGetFirstBasicBlock(function));
    const int entry = (int)tree->postorder->len - 1;
    tree->parents = g_new(int, entry + 1);
    for (int i = 0; i <= entry; i++)
        tree->parents[i] = i == entry ? entry : NO_BLOCK;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = entry - 1; i >= 0; i--)
            changed |= update_parent(tree, i);
    }
    return tree;
}

void dominators_free(dominators *tree) {
    if (!tree)
        return;
    g_ptr_array_unref(tree->postorder);
    g_hash_table_unref(tree->numbers);
    g_free(tree->parents);
    g_free(tree);
}

bool block_is_reachable(const dominators *tree, LLVMBasicBlockRef block) {
    return number_of(tree, block) != NO_BLOCK;
}

LLVMBasicBlockRef immediate_dominator(const dominators *tree, LLVMBasicBlockRef block) {
    const int number = number_of(tree, block);
    if (number == NO_BLOCK || tree->parents[number] == number)
        return NULL;
    return tree->postorder->pdata[tree->parents[number]];
}

bool block_dominates(const dominators *tree, LLVMBasicBlockRef above, LLVMBasicBlockRef below) {
    const int upper = number_of(tree, above);
    int lower = number_of(tree, below);
    if (upper == NO_BLOCK || lower == NO_BLOCK)
        return false;
    while (lower < upper)
        lower = tree->parents[lower];
    return lower == upper;
}

// An invoke's result exists only along its normal edge.
static bool normal_edge_dominates(const dominators *tree, LLVMValueRef invoke,
                                  LLVMBasicBlockRef block) {
    LLVMBasicBlockRef normal = LLVMGetNormalDest(invoke);
    if (!block_dominates(tree, normal, block))
        return false;
    g_autoptr(GPtrArray) predecessors = ir_predecessors(normal);
    for (unsigned i = 0; i < predecessors->len; i++) {
        LLVMBasicBlockRef from = predecessors->pdata[i];
        if (from != LLVMGetInstructionParent(invoke) && block_is_reachable(tree, from) &&
            !block_dominates(tree, normal, from))
            return false;
    }
    return true;
}

bool value_is_available(const dominators *tree, LLVMValueRef value, LLVMValueRef position) {
    if (LLVMIsAArgument(value))
        return LLVMGetParamParent(value) == ir_function_of(position);
    if (!LLVMIsAInstruction(value))
        return true;
    LLVMBasicBlockRef home = LLVMGetInstructionParent(value);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(position);
    if (home == block) {
        while (position && (position = LLVMGetPreviousInstruction(position)) != value)
            continue;
        return position != NULL;
    }
    return block_dominates(tree, home, block) &&
           (!LLVMIsAInvokeInst(value) || normal_edge_dominates(tree, value, block));
}

GPtrArray *available_values(const dominators *tree, LLVMValueRef position) {
    GPtrArray *values = g_ptr_array_new();
    LLVMBasicBlockRef const start = LLVMGetInstructionParent(position);
    for (LLVMBasicBlockRef block = start; block; block = immediate_dominator(tree, block)) {
        for (LLVMValueRef at = block == start ? LLVMGetPreviousInstruction(position)
                                              : LLVMGetLastInstruction(block);
             at; at = LLVMGetPreviousInstruction(at)) {
            if (LLVMGetTypeKind(LLVMTypeOf(at)) != LLVMVoidTypeKind &&
                (!LLVMIsAInvokeInst(at) || normal_edge_dominates(tree, at, start)))
                g_ptr_array_add(values, at);
        }
    }
    LLVMValueRef function = ir_function_of(position);
    for (unsigned i = LLVMCountParams(function); i-- > 0;)
        g_ptr_array_add(values, LLVMGetParam(function, i));
    return values;
}
