#include "harness/patch/change/comparison.h"

#include "harness/patch/change/alignment.h"
#include "harness/patch/change/equality.h"

#include <stdatomic.h>
#include <string.h>

enum { WIDE_FROM = 3000, MOST_IN_PLACE = 32, MOST_THREADS = 8, FUNCTIONS_PER_THREAD = 200 };

struct work {
    comparison *result;
    GPtrArray *files[SIDE_COUNT];
    unsigned symbol_type;
    program *builds[SIDE_COUNT];
    struct pairing pairs;
    equality *known;    // NULL where nothing has moved, and so equal addresses are equal targets.
    uint8_t *is_listed; // For each node: whether it is among the tables.
    _Atomic unsigned next_item;
};

static void run_threads(struct work *work, GThreadFunc body, unsigned wanted) {
    GThread *threads[MOST_THREADS] = {0};
    const unsigned count = MIN(MIN(wanted, MOST_THREADS), g_get_num_processors());
    work->next_item = 0;
    // This thread does the work of any that cannot start.
    for (unsigned i = 1; i < count; i++)
        threads[i] = g_thread_try_new("compare", body, work, NULL);
    body(work);
    for (unsigned i = 1; i < count; i++) {
        if (threads[i])
            g_thread_join(threads[i]);
    }
}

// Drops the files that both builds have. Returns whether the rest differ only in their code, and
// then leaves them in the same order.
static bool drop_same_files(GPtrArray *new, GPtrArray *old) {
    unsigned alike = 0;
    for (unsigned i = 0; i < new->len; i++) {
        enum elf_likeness likeness = ELF_UNLIKE;
        unsigned j = alike;
        while (j < old->len && (likeness = elf_compare(new->pdata[i], old->pdata[j])) == ELF_UNLIKE)
            j++;
        if (likeness == ELF_SAME) {
            g_ptr_array_remove_index(new, i--);
            g_ptr_array_remove_index(old, j);
        } else if (likeness == ELF_SAME_BUT_CODE) {
            g_ptr_array_insert(old, (int)alike++, g_ptr_array_steal_index(old, j));
        }
    }
    return alike == new->len &&alike == old->len;
}

static void clear_difference(void *difference) {
    g_array_unref(((struct difference *)difference)->offsets);
}

static struct difference *add_difference(struct work *work, uint32_t new, uint32_t old) {
    GArray *differences = work->result->differences;
    const struct difference difference = {old == NO_NODE ? CHANGE_NEW : CHANGE_CODE, new, old,
                                          g_array_new(false, false, sizeof(uint32_t))};
    g_array_append_val(differences, difference);
    return &g_array_index(differences, struct difference, differences->len - 1);
}

// False where functions may have changed places, which takes two of one size, or many differ.
static bool suspect_in_place(struct work *work) {
    g_autoptr(program) new = program_new(work->files[NEW], false);
    g_autoptr(program) old = program_new(work->files[OLD], false);
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < new->function_count; i++) {
        const struct node *a = node_of(new, i), *b = node_of(old, i);
        if (memcmp(a->bytes, b->bytes, a->size) == 0)
            continue;
        if (functions->len == MOST_IN_PLACE || !g_hash_table_add(sizes, GUINT_TO_POINTER(a->size)))
            return false;
        g_array_append_val(functions, i);
    }
    for (unsigned i = 0; i < functions->len; i++) {
        const uint32_t function = g_array_index(functions, uint32_t, i);
        program_read_function(new, function);
        program_read_function(old, function);
        add_difference(work, function, function);
    }
    program_read_callers(new, functions);
    work->builds[NEW] = g_steal_pointer(&new);
    work->builds[OLD] = g_steal_pointer(&old);
    pairing_init(&work->pairs, work->builds[NEW], work->builds[OLD]);
    pair_in_place(&work->pairs);
    return true;
}

static void list_table(struct work *work, GArray *list, uint32_t node) {
    if (!work->is_listed[node])
        g_array_append_val(list, node);
    work->is_listed[node] = true;
}

// For two functions with the same instructions.
static void add_differing_references(struct work *work, struct difference *difference) {
    const program *new = work->builds[NEW], *old = work->builds[OLD];
    const struct node *a = node_of(new, difference->function);
    const struct node *b = node_of(old, difference->earlier);
    difference->kind = CHANGE_DATA;
    for (uint32_t i = 0; i < a->reference_count; i++) {
        const struct reference x = references_of(new, a)[i];
        const uint32_t y = i < b->reference_count ? references_of(old, b)[i].target : 0;
        if (work->known ? same_target(work->known, x.target, y) : x.target == y)
            continue;
        const uint32_t offset = x.from - a->address, target = program_node_at(new, x.target);
        g_array_append_val(difference->offsets, offset);
        if (target != NO_NODE && node_of(new, target)->kind == NODE_DATA)
            list_table(work, work->result->tables, target);
        else
            difference->kind = CHANGE_CODE;
    }
}

static bool suspect_pair(struct work *work, uint32_t new, uint32_t old) {
    struct difference *difference = add_difference(work, new, old);
    if (old == NO_NODE ||
        node_of(work->builds[NEW], new)->shape != node_of(work->builds[OLD], old)->shape)
        return true;
    add_differing_references(work, difference);
    if (difference->offsets->len)
        return true;
    g_array_set_size(work->result->differences, work->result->differences->len - 1);
    return false;
}

static void *read_builds(void *context) {
    struct work *work = context;
    for (unsigned side; (side = work->next_item++) < SIDE_COUNT;) {
        work->builds[side] = program_new(work->files[side], true);
        program_read_all(work->builds[side], work->symbol_type);
    }
    return NULL;
}

static bool has_all_symbols(const GPtrArray *files) {
    for (unsigned i = 0; i < files->len; i++) {
        if (!elf_symbols(files->pdata[i], SHT_SYMTAB).count)
            return false;
    }
    return true;
}

static void suspect_moved(struct work *work) {
    work->symbol_type = has_all_symbols(work->files[NEW]) && has_all_symbols(work->files[OLD])
                            ? SHT_SYMTAB
                            : SHT_DYNSYM;
    run_threads(work, read_builds, work->files[OLD]->len ? SIDE_COUNT : 1);
    pairing_init(&work->pairs, work->builds[NEW], work->builds[OLD]);
    pair_moved(&work->pairs);
    work->known = equality_new(&work->pairs);
    work->is_listed = g_malloc0(work->builds[NEW]->nodes->len);

    uint32_t *const *partners = work->pairs.partners;
    g_autofree bool *is_suspect = g_new0(bool, work->builds[NEW]->function_count);
    for (uint32_t new = 0; new < work->builds[NEW]->function_count; new ++)
        is_suspect[new] = suspect_pair(work, new, partners[NEW][new]);
    // A function may have changed so that the linker now folds it into another.
    for (uint32_t old = 0; old < work->builds[OLD]->function_count; old++) {
        const uint32_t new = partners[OLD][old];
        if (new != NO_NODE && partners[NEW][new] != old && !is_suspect[new])
            is_suspect[new] = suspect_pair(work, new, old);
    }
}

static void *align_suspects(void *context) {
    struct work *work = context;
    const GArray *differences = work->result->differences;
    for (unsigned i; (i = work->next_item++) < differences->len;) {
        const struct difference *it = &g_array_index(differences, struct difference, i);
        if (it->kind != CHANGE_NEW && it->offsets->len == 0)
            append_differing_blocks(it->offsets, &work->pairs, it->function, it->earlier);
    }
    return NULL;
}

// Keeps those for which `keeps` is true, which may change them.
static void filter_differences(struct work *work, bool (*keeps)(struct difference *, void *),
                               void *context) {
    GArray *differences = work->result->differences;
    struct difference *all = (void *)differences->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < differences->len; i++) {
        if (!keeps(&all[i], context))
            continue;
        const struct difference dropped = all[kept];
        all[kept++] = all[i];
        all[i] = dropped;
    }
    g_array_set_size(differences, kept);
}

struct filter {
    const program *build;
    function_filter *is_wanted;
    void *context;
};

static bool passes_filter(struct difference *difference, void *context) {
    const struct filter *filter = context;
    const uint32_t address = node_of(filter->build, difference->function)->address;
    const struct placed_file *placed = program_file_at(filter->build, address);
    return filter->is_wanted(placed->file, address - placed->base, filter->context);
}

static bool is_confirmed(struct difference *difference, void *context) {
    struct work *work = context;
    // A copy of a function that the baseline's linker folded is not new.
    if (difference->kind == CHANGE_NEW)
        return !was_found_same(work->known, difference->function);
    if (difference->offsets->len == 0)
        add_differing_references(work, difference);
    return difference->offsets->len;
}

// A table that only changed functions refer to, or none, has not been compared yet.
static void compare_named_tables(struct work *work) {
    const program *new = work->builds[NEW], *old = work->builds[OLD];
    g_autofree bool *differs = g_new0(bool, new->nodes->len);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = new->function_count; i < new->nodes->len; i++) {
        const struct node *table = node_of(new, i);
        const uint32_t partner = work->pairs.partners[NEW][i];
        if (table->kind != NODE_DATA || !table->name || partner == NO_NODE ||
            was_compared(work->known, i))
            continue;
        differs[i] = !same_target(work->known, table->address, node_of(old, partner)->address);
        if (differs[i])
            g_array_append_val(found, i);
    }
    const GArray *differences = work->result->differences;
    for (unsigned i = 0; found->len && i < differences->len; i++) {
        const struct difference *it = &g_array_index(differences, struct difference, i);
        const struct node *function = node_of(new, it->function);
        for (uint32_t j = 0; j < function->reference_count; j++) {
            const struct reference reference = references_of(new, function)[j];
            const uint32_t table = program_node_at(new, reference.target);
            const uint32_t offset = reference.from - function->address;
            if (table == NO_NODE || !differs[table])
                continue;
            g_array_append_val(it->offsets, offset);
            list_table(work, work->result->tables, table);
        }
    }
    for (unsigned i = 0; i < found->len; i++)
        list_table(work, work->result->unattributed, g_array_index(found, uint32_t, i));
}

static int by_function(const void *left, const void *right) {
    const struct difference *a = left, *b = right;
    return (a->function > b->function) - (a->function < b->function);
}

comparison *compare_files(GPtrArray *new_files, GPtrArray *old_files, function_filter *is_wanted,
                          void *context) {
    comparison *result = g_new(comparison, 1);
    *result = (comparison){.files = new_files,
                           .differences = g_array_new(false, false, sizeof(struct difference)),
                           .tables = g_array_new(false, false, sizeof(uint32_t)),
                           .unattributed = g_array_new(false, false, sizeof(uint32_t))};
    g_array_set_clear_func(result->differences, clear_difference);
    struct work work = {.result = result, .files = {new_files, old_files}};
    if (!drop_same_files(new_files, old_files) || !suspect_in_place(&work))
        suspect_moved(&work);
    result->build = work.builds[NEW];

    result->wide = result->differences->len >= WIDE_FROM && old_files->len;
    if (result->wide && is_wanted)
        filter_differences(&work, passes_filter,
                           &(struct filter){result->build, is_wanted, context});
    run_threads(&work, align_suspects, result->differences->len / FUNCTIONS_PER_THREAD);
    filter_differences(&work, is_confirmed, &work);
    g_array_sort(result->differences, by_function);
    if (work.known) {
        compare_named_tables(&work);
        result->other_data_differs = !result->differences->len && !result->unattributed->len &&
                                     !same_remaining_data(work.known);
        equality_free(work.known);
    }
    g_free(work.is_listed);
    pairing_clear(&work.pairs);
    program_free(work.builds[OLD]);
    g_ptr_array_unref(old_files);
    return result;
}

void comparison_free(comparison *result) {
    program_free(result->build);
    g_ptr_array_unref(result->files);
    g_array_unref(result->differences);
    g_array_unref(result->tables);
    g_array_unref(result->unattributed);
    g_free(result);
}
