// Drops whole functions and globals.
#include "harness/reduce/edit/cleanup.h"
#include "harness/reduce/steps/step.h"
#include "ir/cfg.h"
#include "ir/functions.h"
#include "ir/instructions.h"

static void add_unreached(edit *work, symbol_test *is_root, bool declarations_too) {
    g_autoptr(GPtrArray) symbols = all_symbols(work->module);
    g_autoptr(GHashTable) reached = reachable_symbols(work, is_root);
    for (unsigned i = 0; i < symbols->len; i++) {
        LLVMValueRef symbol = symbols->pdata[i];
        if (!g_hash_table_contains(reached, symbol) &&
            (LLVMIsAFunction(symbol) || LLVMIsAGlobalVariable(symbol)) &&
            (declarations_too || !LLVMIsDeclaration(symbol)))
            ADD_SITE(work, .value = symbol);
    }
}

static void collect_unused(edit *work) {
    add_unreached(work, is_entry_point, false);
}

// The declaration goes too unless something that stays refers to it.
static void drop_definition(G_GNUC_UNUSED edit *work, const struct site *site) {
    make_declaration(site->value);
}

const struct step step_unused_symbols = {"dropping unused functions and globals", KEEPS_VALID,
                                         collect_unused, .apply = drop_definition};

static void collect_bodies(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        if (work->must_run || LLVMIsDeclaration(function) || (is_main(function) && work->run))
            continue;
        if (!edit_ran(work, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function))))
            ADD_SITE(work, .value = function);
    }
}

const struct step step_bodies = {"dropping function bodies", READS_TRACE | KEEPS_VALID,
                                 collect_bodies, .apply = drop_definition};

// A compiler that fails on a function does so whether or not it is called. With main out of the
// way, the program is defined whatever becomes of that function.
static void collect_main(edit *work) {
    LLVMValueRef entry = main_of(work->module);
    if (entry && !work->must_run)
        ADD_SITE(work, .value = entry);
}

static void empty_main(edit *work, const struct site *site) {
    function_delete_body(site->value);
    edit_build_return(work, LLVMAppendBasicBlockInContext(work->context, site->value, ""));
}

const struct step step_idle_main = {"emptying main", KEEPS_UNUSED | MUST_SHRINK, collect_main,
                                    .apply = empty_main};

static bool is_named_rule(LLVMValueRef value) {
    return g_str_has_prefix(ir_name(value), "rule");
}

static bool holds_rule(G_GNUC_UNUSED const edit *work, LLVMValueRef symbol) {
    if (is_named_rule(symbol) || !LLVMIsAFunction(symbol))
        return is_named_rule(symbol);
    FOR_EACH_BLOCK(block, symbol) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (is_named_rule(instruction))
                return true;
        }
    }
    return false;
}

// The verifier that should refuse the module accepts it, and would accept an empty one too. Only
// the case can say where the fault is, by giving it a name that starts with "rule".
static void collect_unrelated(edit *work) {
    g_autoptr(GHashTable) related = reachable_symbols(work, holds_rule);
    if (g_hash_table_size(related))
        add_unreached(work, holds_rule, true);
}

static void delete_site(G_GNUC_UNUSED edit *work, const struct site *site) {
    delete_symbol(site->value);
}

const struct step step_unrelated_to_rule = {"dropping what the rule is not about",
                                            KEEPS_INVALID | KEEPS_UNUSED, collect_unrelated,
                                            .apply = delete_site};
