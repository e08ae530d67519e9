// Arguments that are worth running as machine code.
#include "ir/constants.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/refinement/refinement.h"
#include "oracles/refinement/search.h"

#include <xxhash.h>

enum { TRIES_FOR_A_ROW = 8, LEAST_TRIES = 256, STEPS_FOR_A_ROW = 4000 };

static bool takes_only_numbers(const struct pair *pair) {
    for (unsigned i = 0; i < pair->space.argument_count; i++) {
        const struct type *type = space_variable(&pair->space, i)->type;
        if (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT)
            return false;
    }
    return pair->space.argument_count && !pair->source.site.direct->is_variadic;
}

// A NaN whose payload is open still has one result to a caller that tests for it.
static bool is_telling(const struct pair *pair) {
    const struct side *source = &pair->source;
    const struct type *result = source->site.direct->result;
    const struct event *end = pair_event(pair, 0);
    if (source->finish != FINISH_RETURNS || end->stub || source->run.doubt ||
        pair->space.lanes->len > pair->space.argument_lanes ||
        taint_of(pair->input.cells, pair->input.cell_count).kind != CELL_FIXED)
        return false;
    const cell *cells = source->vm->transit;
    for (uint64_t at = 0; result->format && at < result->cells; at += result->words) {
        if (cells[at].kind == CELL_POISON ||
            (is_open(cells + at, result->words) &&
             vm_float_classes(result->format, real_of(result->scalar, cells + at)) & ~CLASS_NAN))
            return false;
    }
    return result->format || taint_of(cells, result->cells).kind == CELL_FIXED;
}

static LLVMValueRef constant_of(const struct type *type, const cell *cells) {
    g_autofree LLVMValueRef *lanes = g_new(LLVMValueRef, type->lanes);
    g_autofree uint64_t *words = g_new(uint64_t, type->words);
    for (unsigned lane = 0; lane < type->lanes; lane++) {
        for (unsigned i = 0; i < type->words; i++)
            words[i] = cells[lane * type->words + i].bits;
        lanes[lane] = ir_constant_from_bits(type->scalar->llvm, words);
    }
    return type->is_vector ? LLVMConstVector(lanes, type->lanes) : lanes[0];
}

static GPtrArray *row_of(const struct pair *pair) {
    GPtrArray *row = g_ptr_array_new();
    for (unsigned i = 0; i < pair->space.argument_count; i++) {
        const struct variable *argument = space_variable(&pair->space, i);
        g_ptr_array_add(row, constant_of(argument->type, &pair->input.cells[argument->cell]));
    }
    return row;
}

static void collect_rows(struct search *search, unsigned count, GPtrArray *rows) {
    struct pair *pair = &search->pair;
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    while (rows->len < count && search->tried < TRIES_FOR_A_ROW * count + LEAST_TRIES &&
           search->steps < (uint64_t)STEPS_FOR_A_ROW * count && !search_is_exhausted(search)) {
        const bool is_usable = search_next(search) && is_telling(pair);
        const bool is_new = search_learn(search, false) == PROGRESS_NEW;
        const cell *arguments = pair->input.cells + CHOICE_CELL + 1;
        if (is_usable && (is_new || others->len < count) &&
            g_hash_table_add(seen, GSIZE_TO_POINTER(XXH3_64bits(
                                       arguments, (pair->input.cell_count - 1) * sizeof(cell)))))
            g_ptr_array_add(is_new ? rows : others, row_of(pair));
    }
    for (unsigned i = 0; i < others->len && rows->len < count; i++)
        g_ptr_array_add(rows, g_ptr_array_ref(others->pdata[i]));
}

GPtrArray *telling_arguments(LLVMValueRef function, unsigned count) {
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    struct search search;
    const char *obstacle;
    if (search_init(&search, function, NULL, &obstacle) && takes_only_numbers(&search.pair))
        collect_rows(&search, count, rows);
    search_clear(&search);
    return rows;
}
