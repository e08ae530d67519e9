#include "mutators/toolkit/expressions/searched_rows.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/modules.h"
#include "mutators/toolkit/expressions/skeleton.h"
#include "oracles/refinement/telling.h"

// The table's name, before the number of rows that were not searched.
#define SEARCHED_NAME INPUTS_NAME ".searched.from."

enum { MOST_ROWS = 64, MOST_WORDS = 512, MOST_STEPS = 40000, EFFORT = 2, FEWEST_ROWS = 4 };

// The call that takes the most columns as arguments, or NULL.
static LLVMValueRef kernel_call(const struct row_table *table) {
    LLVMValueRef best = NULL;
    unsigned most = 0;
    FOR_EACH_BLOCK(block, ir_function_of(table->index)) {
        FOR_EACH_INSTRUCTION(call, block) {
            LLVMValueRef callee = ir_callee(call);
            if (!callee || LLVMIsDeclaration(callee) ||
                LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call))
                continue;
            unsigned columns = 0;
            for (unsigned i = 0; i < LLVMCountParams(callee); i++)
                columns += row_table_column(table, LLVMGetOperand(call, i)) >= 0;
            best = columns > most ? call : best;
            most = MAX(most, columns);
        }
    }
    return best;
}

// The old row, with the searched values in the columns that reach the kernel.
static LLVMValueRef merge_row(const struct row_table *table, LLVMValueRef call,
                              const telling_rows *found, unsigned index, LLVMValueRef old) {
    const unsigned count = ir_element_count(LLVMTypeOf(old));
    g_autofree LLVMValueRef *fields = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        fields[i] = ir_constant_element(old, i);
    LLVMValueRef kernel = ir_callee(call);
    for (unsigned i = 0, next = 0; i < LLVMCountParams(kernel) && next < found->columns->len; i++) {
        const struct row_place *place = &g_array_index(found->columns, struct row_place, next);
        if (place->size || place->base != LLVMGetParam(kernel, i))
            continue;
        const int column = row_table_column(table, LLVMGetOperand(call, i));
        if (column >= 0)
            fields[column] = ir_constant_element(found->rows->pdata[index], next);
        next++;
    }
    return ir_constant_of_elements(LLVMTypeOf(old), fields, count);
}

static bool find_table(LLVMModuleRef module, struct row_table *table) {
    LLVMValueRef global = LLVMGetNamedGlobal(module, INPUTS_NAME);
    return global && row_table_find(global, table);
}

// Adds to the table's own `rows`. It changes linkages, so `scratch` is of no use afterwards.
static void search_rows(LLVMModuleRef scratch, struct row_budget budget, GPtrArray *rows) {
    struct row_table table;
    LLVMValueRef call = find_table(scratch, &table) ? kernel_call(&table) : NULL;
    if (!call)
        return;
    // The search would take a global that other modules can write for one more input.
    FOR_EACH_GLOBAL(global, scratch) {
        if (LLVMGetInitializer(global))
            LLVMSetLinkage(global, LLVMInternalLinkage);
    }
    g_autoptr(telling_rows) found = telling_rows_find(ir_callee(call), budget);
    for (unsigned i = 0; i < found->rows->len; i++)
        g_ptr_array_add(rows, merge_row(&table, call, found, i, rows->pdata[i % table.count]));
}

LLVMModuleRef with_searched_rows(LLVMModuleRef module, const execution *run) {
    struct row_table table;
    if (run->verdict != VERDICT_AGREE || !find_table(module, &table))
        return NULL;
    const unsigned first = table.count;
    const unsigned wanted = MIN(MOST_ROWS, (uint64_t)MOST_STEPS * first / MAX(run->steps, 1));
    if (wanted < FEWEST_ROWS)
        return NULL;
    g_autoptr(GPtrArray) rows = row_table_rows(&table);
    LLVMModuleRef scratch = module_clone(module);
    search_rows(scratch, (struct row_budget){wanted, MOST_WORDS, MOST_STEPS, EFFORT}, rows);
    LLVMDisposeModule(scratch);
    if (rows->len == first)
        return NULL;

    LLVMModuleRef copy = module_clone(module);
    find_table(copy, &table);
    row_table_set(&table, rows);
    g_autofree char *name = g_strdup_printf(SEARCHED_NAME "%u", first);
    LLVMSetValueName2(table.global, name, strlen(name));
    struct run_limits limits = CAMPAIGN_LIMITS;
    limits.steps = MIN(limits.steps, run->steps + MOST_STEPS + MOST_STEPS / 2);
    if (!keep_defined_rows(&table, first, 0, run, limits))
        g_clear_pointer(&copy, LLVMDisposeModule);
    return copy;
}

void remove_searched_rows(LLVMModuleRef module) {
    FOR_EACH_GLOBAL(global, module) {
        struct row_table table;
        uint64_t first;
        if (!g_str_has_prefix(ir_name(global), SEARCHED_NAME) || !row_table_find(global, &table) ||
            !g_ascii_string_to_unsigned(ir_name(global) + strlen(SEARCHED_NAME), 10, 1,
                                        MAX(table.count, 1), &first, NULL))
            continue;
        g_autoptr(GPtrArray) rows = row_table_rows(&table);
        g_ptr_array_set_size(rows, (int)first);
        row_table_set(&table, rows);
        LLVMSetValueName2(table.global, INPUTS_NAME, strlen(INPUTS_NAME));
        return;
    }
}
