#include "oracles/refinement/telling.h"

#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/trace.h"
#include "oracles/refinement/search.h"

#include <xxhash.h>

enum {
    HOPELESS_TRIES = 96, // Without one row.
    FEWEST_ROWS = 4,     // That the budget of steps must pay for.
};

// An input that may become a row.
struct candidate {
    struct input input;
    uint64_t steps;
    uint64_t unclean; // Which parts of its results could not be printed, folded into 64 bits.
    bool is_new;
};

struct collection {
    struct search search;
    struct row_budget budget;
    GArray *candidates;
    GHashTable *seen;
    uint64_t least_unclean;
    uint64_t written[MOST_REGIONS]; // How far each region ever was.
};

static bool is_number(const struct type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
}

// Whether a row can hold all that the function has been seen to depend on.
static bool is_plain(const struct space *space) {
    for (unsigned i = 0; i < space->variables->len; i++) {
        const struct variable *variable = space_variable(space, i);
        const struct type *type = variable->type;
        const bool is_buffer = variable->kind == VARIABLE_ARGUMENT && type->kind == TYPE_POINTER &&
                               !type->is_vector && !LLVMGetPointerAddressSpace(type->llvm);
        if (variable->kind == VARIABLE_RESULT || (!is_number(type) && !is_buffer))
            return false;
    }
    return true;
}

// Takes from an input what a row cannot hold. Returns whether there was any.
static bool make_plain(struct pair *pair) {
    const cell extent =
        pack_extent((struct extent){.size = ROW_BUFFER_SIZE, .alignment = ROW_BUFFER_ALIGNMENT});
    bool changes = false;
    for (unsigned i = 0; i < pair->input.lane_count; i++) {
        const struct lane *lane = space_lane(&pair->space, i);
        cell *value = &pair->input.cells[lane->cell];
        if (lane->role == ROLE_EXTENT) {
            changes |= value->bits != extent.bits;
            *value = extent;
        } else if (lane->role != ROLE_CHOICE && (lane->region || value->kind != CELL_FIXED)) {
            changes |= simplify_lane(&pair->space, lane, &pair->input);
        }
    }
    return changes;
}

// A NaN whose payload is open still has one result to a caller that tests for it.
static bool is_clean(const struct type *type, const cell *lane) {
    if (!type->format)
        return lane->kind == CELL_FIXED || lane->kind == CELL_ADDRESS;
    return lane->kind != CELL_POISON &&
           (!is_open(lane, type->words) ||
            !(vm_float_classes(type->format, real_of(type->scalar, lane)) & ~CLASS_NAN));
}

// Returns false where there are results, but nothing of them can be printed.
static bool find_unclean(const struct side *source, uint64_t *unclean) {
    const struct type *result = source->site.direct->result;
    bool any_clean = false;
    for (uint64_t at = 0; at < result->cells; at += result->format ? result->words : 1) {
        const bool clean = is_clean(result, source->vm->transit + at);
        any_clean |= clean;
        *unclean |= (uint64_t)!clean << at % 64;
    }
    for (unsigned region = 1; region <= source->pair->space.region_count; region++) {
        for (uint64_t at = source->written[region].from; at < source->written[region].to; at++) {
            const bool clean = source->objects[region]->states[at] == BYTE_FIXED;
            any_clean |= clean;
            *unclean |= (uint64_t)!clean << at % 64;
        }
    }
    return any_clean || !*unclean;
}

static void consider(struct collection *all, bool is_new) {
    const struct pair *pair = &all->search.pair;
    const struct side *source = &pair->source;
    struct candidate candidate = {.steps = source->run.steps, .is_new = is_new};
    const uint64_t hash = XXH3_64bits(pair->input.cells + CHOICE_CELL + 1,
                                      (pair->input.cell_count - 1) * sizeof(cell));
    if (source->run.verdict != VERDICT_AGREE || source->finish != FINISH_RETURNS ||
        pair->stubs_called || source->run.doubt ||
        candidate.steps > all->budget.steps / FEWEST_ROWS ||
        !find_unclean(source, &candidate.unclean) ||
        !g_hash_table_add(all->seen, GSIZE_TO_POINTER(hash)))
        return;
    if (__builtin_popcountll(candidate.unclean) < __builtin_popcountll(all->least_unclean))
        all->least_unclean = candidate.unclean;
    for (unsigned region = 1; region <= pair->space.region_count; region++)
        all->written[region] = MAX(all->written[region], source->written[region].to);
    candidate.input = input_copy(&pair->input);
    g_array_append_val(all->candidates, candidate);
}

static unsigned affordable_rows(const struct collection *all) {
    const struct space *space = &all->search.pair.space;
    uint64_t words = space->cell_count;
    for (unsigned region = 1; region <= space->region_count; region++)
        words += MIN(all->written[region], ROW_BUFFER_SIZE) / sizeof(uint64_t);
    return MIN(all->budget.rows, all->budget.words / words);
}

static bool goes_on(const struct collection *all) {
    const struct search *search = &all->search;
    return search->tried < affordable_rows(all) * all->budget.effort &&
           search->steps < (uint64_t)all->budget.steps * all->budget.effort &&
           (search->tried < HOPELESS_TRIES || all->candidates->len > 1) &&
           !search_is_exhausted(search);
}

// Returns whether the function's inputs stayed plain.
static bool collect(struct collection *all) {
    struct search *search = &all->search;
    struct side *source = &search->pair.source;
    while (is_plain(&search->pair.space)) {
        if (!goes_on(all))
            return true;
        search_next(search);
        complete_input(&search->pair.drawing, &search->pair.input);
        if (make_plain(&search->pair)) {
            side_run(source, search->step_limit);
            search->steps += source->run.steps;
        }
        consider(all, search_learn(search, false) == PROGRESS_NEW);
    }
    return false;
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

static bool is_column(const struct variable *variable) {
    return is_number(variable->type) && variable->position >= 0;
}

// A field that was found after the input had run was zero then.
static LLVMValueRef row_of(const struct space *space, const struct input *input) {
    g_autofree LLVMValueRef *fields = g_new(LLVMValueRef, space->variables->len);
    unsigned count = 0;
    for (unsigned i = 0; i < space->variables->len; i++) {
        const struct variable *variable = space_variable(space, i);
        if (is_column(variable))
            fields[count++] = i < input->variable_count
                                  ? constant_of(variable->type, &input->cells[variable->cell])
                                  : LLVMConstNull(variable->type->llvm);
    }
    return LLVMConstStructInContext(LLVMGetTypeContext(LLVMTypeOf(fields[0])), fields, count,
                                    false);
}

// Those that were new, and then others from all along the search.
static void choose_rows(const struct collection *all, GPtrArray *rows) {
    const unsigned wanted = affordable_rows(all), count = all->candidates->len;
    const unsigned stride = MAX(count / MAX(wanted, 1), 1);
    uint64_t steps = 0;
    for (unsigned pass = 0; pass <= stride; pass++) {
        for (unsigned i = pass ? pass - 1 : 0; i < count; i += pass ? stride : 1) {
            const struct candidate *one = &g_array_index(all->candidates, struct candidate, i);
            if (one->is_new != (pass == 0) || one->unclean & ~all->least_unclean ||
                rows->len == wanted || steps + one->steps > all->budget.steps)
                continue;
            steps += one->steps;
            g_ptr_array_add(rows, row_of(&all->search.pair.space, &one->input));
        }
    }
}

// Buffers are numbered as the parameters that point to them.
static LLVMValueRef region_base(const struct space *space, LLVMValueRef function, unsigned region) {
    if (space->regions[region].global)
        return LLVMGetNamedGlobal(LLVMGetGlobalParent(function), space->regions[region].global);
    unsigned argument = 0;
    while (is_number(space_variable(space, argument)->type) || --region)
        argument++;
    return LLVMGetParam(function, argument);
}

static void list_places(const struct collection *all, LLVMValueRef function, telling_rows *found) {
    const struct space *space = &all->search.pair.space;
    for (unsigned i = 0; i < space->variables->len; i++) {
        const struct variable *variable = space_variable(space, i);
        if (!is_column(variable))
            continue;
        const struct row_place column =
            variable->kind == VARIABLE_ARGUMENT
                ? (struct row_place){.base = LLVMGetParam(function, i)}
                : (struct row_place){region_base(space, function, variable->owner),
                                     variable->position, variable->type->size};
        g_array_append_val(found->columns, column);
    }
    for (unsigned region = 1; region <= space->region_count; region++) {
        const struct row_place written = {region_base(space, function, region), 0,
                                          MIN(all->written[region], ROW_BUFFER_SIZE)};
        if (written.size)
            g_array_append_val(found->written, written);
    }
}

static void candidate_clear(void *candidate) {
    g_free(((struct candidate *)candidate)->input.cells);
}

telling_rows *telling_rows_find(LLVMValueRef function, struct row_budget budget) {
    telling_rows *found = g_new(telling_rows, 1);
    *found = (telling_rows){g_array_new(false, false, sizeof(struct row_place)),
                            g_array_new(false, false, sizeof(struct row_place)), g_ptr_array_new()};
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        return found;
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct collection all = {
        .budget = budget, .candidates = candidates, .seen = seen, .least_unclean = UINT64_MAX};
    const char *obstacle;
    if (search_init(&all.search, function, NULL, &obstacle) && collect(&all)) {
        list_places(&all, function, found);
        if (found->columns->len)
            choose_rows(&all, found->rows);
    }
    search_clear(&all.search);
    return found;
}

void telling_rows_free(telling_rows *found) {
    g_array_unref(found->columns);
    g_array_unref(found->written);
    g_ptr_array_unref(found->rows);
    g_free(found);
}

bool keep_defined_rows(struct row_table *table, unsigned first, unsigned patience,
                       const execution *before, struct run_limits limits) {
    LLVMModuleRef module = LLVMGetGlobalParent(table->global);
    for (unsigned dropped = 0;; dropped++) {
        g_autoptr(execution) run = interpret(module, &(struct run_options){.limits = limits});
        if (run->verdict == VERDICT_AGREE)
            return !run->doubt || before->doubt;
        if (dropped > patience)
            return false;
        g_autoptr(execution) traced =
            interpret(module, &(struct run_options){.limits = limits, .trace = true});
        const uint64_t started =
            traced->trace ? trace_block_count(traced->trace, LLVMGetInstructionParent(table->index))
                          : 0;
        if (started <= first || started > table->count)
            return false;
        g_autoptr(GPtrArray) rows = row_table_rows(table);
        const bool is_last = dropped == patience || run->verdict == VERDICT_TOO_LONG;
        g_ptr_array_remove_range(rows, started - 1, is_last ? rows->len - started + 1 : 1);
        if (rows->len == first)
            return false;
        row_table_set(table, rows);
    }
}
