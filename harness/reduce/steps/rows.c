// Drops rows from a table of inputs, and the rounds of its loop with them.
#include "harness/reduce/steps/step.h"
#include "ir/row_table.h"

// A site is the `index`th row of the global `value`.
static void collect(edit *work) {
    FOR_EACH_GLOBAL(global, work->module) {
        struct row_table table;
        if (!work->must_run || !row_table_find(global, &table) || table.count < 2)
            continue;
        for (unsigned index = 0; index < table.count; index++)
            ADD_SITE(work, .value = global, .index = index);
    }
}

static void drop_rows(edit *work, const struct site *sites, unsigned count) {
    struct row_table table;
    if (!row_table_find(sites->value, &table) || count == table.count) {
        work->abandoned = true;
        return;
    }
    g_autoptr(GPtrArray) rows = row_table_rows(&table);
    g_ptr_array_remove_range(rows, sites->index, count);
    row_table_set(&table, rows);
}

const struct step step_rows = {"dropping rows of inputs", 0, collect, .apply_group = drop_rows};
