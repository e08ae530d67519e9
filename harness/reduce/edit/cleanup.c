#include "harness/reduce/edit/cleanup.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

#include <string.h>

// Marks an instruction that was dead before the edit. A name, unlike an address, is never reused by
// accident and survives printing.
static const char KEPT[] = "kept.dead";

static bool call_has_effect(LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee || !has_zero(LLVMTypeOf(call)))
        return true;
    if (ir_is_relocate(call) || ir_is_gc_result(call) || ir_calls(call, "dv_gc_alloc") ||
        ir_calls(call, "malloc") || ir_calls(call, "__cxa_allocate_exception"))
        return false;
    return !ir_attribute(callee, FUNCTION_INDEX, "speculatable");
}

// A volatile load does not count: it is there to hide a value.
static bool has_effect(LLVMValueRef instruction) {
    switch (ir_opcode(instruction)) {
    case LLVMCall:
        return call_has_effect(instruction);
    case LLVMVAArg:
    case LLVMLandingPad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return true;
    default:
        return LLVMIsATerminatorInst(instruction) || !has_zero(LLVMTypeOf(instruction));
    }
}

static GPtrArray *dead_instructions(LLVMModuleRef module) {
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < all->len; i++) {
        if (has_effect(all->pdata[i]) || g_str_has_prefix(ir_name(all->pdata[i]), KEPT))
            g_ptr_array_add(pending, all->pdata[i]);
    }
    while (pending->len) {
        LLVMValueRef instruction = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!g_hash_table_add(live, instruction))
            continue;
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            if (LLVMIsAInstruction(LLVMGetOperand(instruction, i)))
                g_ptr_array_add(pending, LLVMGetOperand(instruction, i));
        }
    }
    GPtrArray *dead = g_ptr_array_new();
    for (unsigned i = 0; i < all->len; i++) {
        if (!g_hash_table_contains(live, all->pdata[i]))
            g_ptr_array_add(dead, all->pdata[i]);
    }
    return dead;
}

GPtrArray *all_symbols(LLVMModuleRef module) {
    GPtrArray *symbols = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module)
        g_ptr_array_add(symbols, function);
    FOR_EACH_GLOBAL(global, module)
        g_ptr_array_add(symbols, global);
    for (LLVMValueRef it = LLVMGetFirstGlobalAlias(module); it; it = LLVMGetNextGlobalAlias(it))
        g_ptr_array_add(symbols, it);
    for (LLVMValueRef it = LLVMGetFirstGlobalIFunc(module); it; it = LLVMGetNextGlobalIFunc(it))
        g_ptr_array_add(symbols, it);
    return symbols;
}

static void add_constant_operands(GPtrArray *pending, LLVMValueRef user) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (operand && LLVMIsAConstant(operand) && !LLVMIsAConstantInt(operand))
            g_ptr_array_add(pending, operand);
    }
}

GHashTable *reachable_symbols(const edit *work, symbol_test *is_root) {
    g_autoptr(GPtrArray) symbols = all_symbols(work->module);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (unsigned i = 0; i < symbols->len; i++) {
        if (is_root(work, symbols->pdata[i]))
            g_ptr_array_add(pending, symbols->pdata[i]);
    }
    GHashTable *reached = g_hash_table_new(NULL, NULL);
    while (pending->len) {
        LLVMValueRef constant = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!g_hash_table_add(reached, constant))
            continue;
        add_constant_operands(pending, constant);
        if (!LLVMIsAFunction(constant))
            continue;
        FOR_EACH_BLOCK(block, constant) {
            FOR_EACH_INSTRUCTION(instruction, block)
                add_constant_operands(pending, instruction);
        }
    }
    return reached;
}

bool is_entry_point(G_GNUC_UNUSED const edit *work, LLVMValueRef symbol) {
    return !LLVMIsDeclaration(symbol) && (is_main(symbol) || is_intrinsic(symbol));
}

void make_declaration(LLVMValueRef symbol) {
    if (LLVMIsAFunction(symbol)) {
        function_delete_body(symbol);
    } else if (LLVMIsAGlobalVariable(symbol)) {
        LLVMSetInitializer(symbol, NULL);
        LLVMSetLinkage(symbol, LLVMExternalLinkage);
        LLVMSetComdat(symbol, NULL);
    }
}

void delete_symbol(LLVMValueRef symbol) {
    LLVMReplaceAllUsesWith(symbol, LLVMConstNull(LLVMTypeOf(symbol)));
    if (LLVMIsAFunction(symbol))
        LLVMDeleteFunction(symbol);
    else if (LLVMIsAGlobalIFunc(symbol))
        LLVMEraseGlobalIFunc(symbol);
    else if (LLVMIsAGlobalVariable(symbol))
        LLVMDeleteGlobal(symbol);
}

static bool has_dead_block(LLVMValueRef function) {
    if (LLVMCountBasicBlocks(function) < 2)
        return false;
    g_autoptr(dominators) tree = dominators_new(function);
    FOR_EACH_BLOCK(block, function) {
        if (!block_is_reachable(tree, block))
            return true;
    }
    return false;
}

void cleanup_note_unused(edit *work) {
    g_autoptr(GPtrArray) dead = dead_instructions(work->module);
    for (unsigned i = 0; i < dead->len; i++)
        LLVMSetValueName2(dead->pdata[i], KEPT, strlen(KEPT));

    g_autoptr(GPtrArray) symbols = all_symbols(work->module);
    g_autoptr(GHashTable) reached = reachable_symbols(work, is_entry_point);
    for (unsigned i = 0; i < symbols->len; i++) {
        LLVMValueRef symbol = symbols->pdata[i];
        // Strings only serve the calls that use them.
        bool serves = LLVMIsAGlobalVariable(symbol) && is_string(symbol) && has_uses(symbol);
        if (!g_hash_table_contains(reached, symbol) && !serves)
            g_hash_table_add(work->kept, g_strdup(ir_name(symbol)));
    }
    FOR_EACH_FUNCTION(function, work->module) {
        if (has_dead_block(function))
            g_hash_table_add(work->had_dead_blocks, g_strdup(ir_name(function)));
    }
}

void cleanup_code(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        if (LLVMCountBasicBlocks(function) > 1 &&
            !g_hash_table_contains(work->had_dead_blocks, ir_name(function)))
            ir_remove_unreachable_blocks(function);
    }
    g_autoptr(GPtrArray) dead = dead_instructions(work->module);
    for (unsigned i = 0; i < dead->len; i++)
        ir_erase(dead->pdata[i]);
}

// The C API cannot delete an alias, so what one names stays until a text step takes the alias.
static bool is_wanted(const edit *work, LLVMValueRef symbol) {
    return is_entry_point(work, symbol) || LLVMIsAGlobalAlias(symbol) ||
           (!LLVMIsDeclaration(symbol) && g_hash_table_contains(work->kept, ir_name(symbol)));
}

void cleanup_symbols(edit *work) {
    g_autoptr(GPtrArray) symbols = all_symbols(work->module);
    g_autoptr(GHashTable) reached = reachable_symbols(work, is_wanted);
    for (unsigned i = 0; i < symbols->len; i++) {
        if (!g_hash_table_contains(reached, symbols->pdata[i]))
            delete_symbol(symbols->pdata[i]);
    }
}
