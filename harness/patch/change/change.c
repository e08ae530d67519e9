#include "harness/patch/change/change.h"

#include "harness/campaign/coverage/bitmap.h"
#include "harness/campaign/coverage/components.h"
#include "harness/patch/change/baseline.h"
#include "harness/patch/change/comparison.h"
#include "harness/patch/change/names.h"

#include <string.h>

struct change_origin {
    const coverage *probes;
    GHashTable *segments; // From an elf_file to its struct code_segment.
    comparison *found;
    GHashTable *nodes;       // From a changed function's offset in the image.
    uint32_t *named_callers; // Found when the first name is asked for.
    uint8_t *is_relevant;    // For each block: not in another target or tool. Only if wide.
};

// The first block at or after an offset in the image.
static uint32_t block_from(const coverage *probes, uint32_t offset) {
    uint32_t low = 0, high = coverage_block_count(probes);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (coverage_block_offset(probes, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t offset_in_image(const struct change_origin *origin, const elf_file *file,
                                uint32_t address) {
    const struct code_segment *segment = g_hash_table_lookup(origin->segments, file);
    return segment->range.start + (segment->object->base + address - (uintptr_t)segment->code);
}

static uint8_t *find_relevant_blocks(const coverage *probes) {
    uint8_t *is_relevant = g_malloc0(coverage_block_count(probes) + 1);
    g_autoptr(json_t) layout = symbol_layout(probes);
    for (size_t i = 0, start = 0; i < json_array_size(layout); i++) {
        const json_t *stretch = json_array_get(layout, i);
        const size_t end = json_integer_value(json_object_get(stretch, "end"));
        memset(is_relevant + start, json_object_get(stretch, "name") != NULL, end - start);
        start = end;
    }
    return is_relevant;
}

static bool is_relevant(const elf_file *file, uint32_t address, void *context) {
    struct change_origin *origin = context;
    if (!origin->is_relevant)
        origin->is_relevant = find_relevant_blocks(origin->probes);
    const struct code_segment *segment = g_hash_table_lookup(origin->segments, file);
    return !llvm_holds_address(segment->code) ||
           origin->is_relevant[block_from(origin->probes, offset_in_image(origin, file, address))];
}

// All but its kind and the blocks that differ.
static struct changed_function place_function(const struct change_origin *origin, uint32_t index) {
    const struct node *node = node_of(origin->found->build, index);
    const struct placed_file *placed = program_file_at(origin->found->build, node->address);
    const uint32_t start = offset_in_image(origin, placed->file, node->address - placed->base);
    const uint32_t first = block_from(origin->probes, start);
    return (struct changed_function){
        .range = {start, start + node->size},
        .first_block = first,
        .block_count = block_from(origin->probes, start + node->size) - first,
    };
}

static void add_function(code_change *change, const struct difference *difference) {
    const struct change_origin *origin = change->origin;
    struct changed_function function = place_function(origin, difference->function);
    function.kind = difference->kind;
    function.differing = g_array_new(false, false, sizeof(uint32_t));
    uint8_t *weights = change->weights + function.first_block;
    memset(weights, WEIGHT_FUNCTION, function.block_count);
    if (function.kind == CHANGE_NEW)
        memset(weights, WEIGHT_MOST, function.block_count);
    for (unsigned i = 0; function.block_count && i < difference->offsets->len; i++) {
        const uint32_t offset =
            function.range.start + g_array_index(difference->offsets, uint32_t, i);
        const uint32_t next = block_from(origin->probes, offset + 1);
        change->weights[MAX(next, function.first_block + 1) - 1] = WEIGHT_MOST;
    }
    for (uint32_t i = 0; i < function.block_count; i++) {
        const uint32_t block = function.first_block + i;
        if (weights[i] == WEIGHT_MOST)
            g_array_append_val(function.differing, block);
    }
    g_array_append_val(change->functions, function);
    g_hash_table_insert(origin->nodes, GUINT_TO_POINTER(function.range.start),
                        GUINT_TO_POINTER(difference->function));
}

// Many blocks count, and so does a large share. Where a build is stripped, a function that seems
// new may only have been missed.
static double amount_changed(const struct changed_function *function) {
    const double count = function->differing->len;
    return count * (function->kind == CHANGE_NEW ? 0.25 : count / MAX(function->block_count, 1));
}

static int most_changed_first(const void *left, const void *right) {
    const double a = amount_changed(left), b = amount_changed(right);
    return (a < b) - (a > b);
}

// Each weight goes to twice as many blocks as the next higher.
static void weigh_by_rank(code_change *change) {
    const unsigned shares = (2U << (WEIGHT_MOST - WEIGHT_DIFFERS)) - 1;
    const struct changed_function *functions = (const void *)change->functions->data;
    uint64_t total = 1, before = 0;
    for (unsigned i = 0; i < change->functions->len; i++)
        total += functions[i].differing->len;
    for (unsigned i = 0; i < change->functions->len; i++) {
        const GArray *blocks = functions[i].differing;
        const unsigned weight = WEIGHT_MOST + 1 - g_bit_storage(1 + before * shares / total);
        for (unsigned j = 0; j < blocks->len; j++)
            change->weights[g_array_index(blocks, uint32_t, j)] = weight;
        before += blocks->len;
    }
}

static void weigh_neighbours(code_change *change) {
    const comparison *found = change->origin->found;
    const program *build = found->build;
    g_autofree bool *differs = g_new0(bool, build->function_count);
    g_autofree bool *is_near = g_new0(bool, build->function_count);
    for (unsigned i = 0; i < found->differences->len; i++)
        differs[g_array_index(found->differences, struct difference, i).function] = true;
    for (uint32_t caller = 0; caller < build->function_count; caller++) {
        const struct node *node = node_of(build, caller);
        for (uint32_t i = 0; i < node->reference_count; i++) {
            const uint32_t callee =
                program_function_at(build, references_of(build, node)[i].target);
            if (callee != NO_NODE && differs[caller] != differs[callee])
                is_near[differs[caller] ? callee : caller] = true;
        }
    }
    for (uint32_t i = 0; i < build->function_count; i++) {
        if (!is_near[i])
            continue;
        const struct changed_function near = place_function(change->origin, i);
        memset(change->weights + near.first_block, WEIGHT_NEIGHBOUR, near.block_count);
    }
}

static GPtrArray *table_names(const program *build, const GArray *tables) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < tables->len; i++)
        g_ptr_array_add(names, table_name(build, g_array_index(tables, uint32_t, i)));
    return names;
}

// The code in memory holds breakpoints.
static GPtrArray *open_loaded_files(const coverage *probes, GHashTable *segments, GError **error) {
    g_autoptr(GPtrArray) files = elf_list_new();
    const GArray *all = coverage_image(probes)->segments;
    for (unsigned i = 0; i < all->len; i++) {
        struct code_segment *segment = &g_array_index(all, struct code_segment, i);
        elf_file *file = elf_open(segment->object->path, error);
        if (!file)
            return NULL;
        g_ptr_array_add(files, file);
        g_hash_table_insert(segments, file, segment);
    }
    return g_steal_pointer(&files);
}

static void clear_function(void *function) {
    g_array_unref(((struct changed_function *)function)->differing);
}

code_change *change_find(const coverage *probes, const char *baseline, GError **error) {
    g_autoptr(GHashTable) segments = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) new_files = open_loaded_files(probes, segments, error);
    GPtrArray *old_files = new_files ? baseline_files(baseline, error) : NULL;
    if (!old_files)
        return NULL;
    struct change_origin *origin = g_new(struct change_origin, 1);
    *origin = (struct change_origin){.probes = probes,
                                     .segments = g_steal_pointer(&segments),
                                     .nodes = g_hash_table_new(NULL, NULL)};
    const comparison *found = origin->found =
        compare_files(g_steal_pointer(&new_files), old_files, is_relevant, origin);
    g_clear_pointer(&origin->is_relevant, g_free);

    code_change *change = g_new(code_change, 1);
    *change = (code_change){
        .functions = g_array_new(false, false, sizeof(struct changed_function)),
        .weights = g_malloc0(coverage_block_count(probes)),
        .tables = table_names(found->build, found->tables),
        .unattributed = table_names(found->build, found->unattributed),
        .wide = found->wide,
        .origin = origin,
    };
    if (found->other_data_differs)
        g_ptr_array_add(change->unattributed, g_strdup("data without a name"));
    g_array_set_clear_func(change->functions, clear_function);
    for (unsigned i = 0; i < found->differences->len; i++)
        add_function(change, &g_array_index(found->differences, struct difference, i));
    g_array_sort(change->functions, most_changed_first);
    if (change->wide)
        weigh_by_rank(change);
    else
        weigh_neighbours(change);
    return change;
}

void change_free(code_change *change) {
    comparison_free(change->origin->found);
    g_hash_table_unref(change->origin->segments);
    g_hash_table_unref(change->origin->nodes);
    g_free(change->origin->named_callers);
    g_free(change->origin);
    g_array_unref(change->functions);
    g_free(change->weights);
    g_ptr_array_unref(change->tables);
    g_ptr_array_unref(change->unattributed);
    g_free(change);
}

bool change_is_empty(const code_change *change) {
    return !change->functions->len && !change->tables->len && !change->unattributed->len;
}

bool change_is_data_only(const code_change *change) {
    for (unsigned i = 0; i < change->functions->len; i++) {
        if (g_array_index(change->functions, struct changed_function, i).kind != CHANGE_DATA)
            return false;
    }
    return !change_is_empty(change);
}

char *change_function_name(const code_change *change, const struct changed_function *function) {
    struct change_origin *origin = change->origin;
    if (!origin->named_callers)
        origin->named_callers = find_named_callers(origin->found->build);
    const void *node = g_hash_table_lookup(origin->nodes, GUINT_TO_POINTER(function->range.start));
    return function_name(origin->found->build, GPOINTER_TO_UINT(node), origin->named_callers);
}

struct change_reach change_function_reach(const struct changed_function *function,
                                          const uint8_t *reached) {
    struct change_reach reach = {.functions = 1, .blocks = function->differing->len};
    for (uint32_t i = 0; i < function->block_count && !reach.functions_entered; i++)
        reach.functions_entered = bitmap_has(reached, function->first_block + i);
    for (unsigned i = 0; i < function->differing->len; i++)
        reach.blocks_reached +=
            bitmap_has(reached, g_array_index(function->differing, uint32_t, i));
    return reach;
}

struct change_reach change_reach(const code_change *change, const uint8_t *reached) {
    struct change_reach sum = {.functions = change->functions->len};
    for (unsigned i = 0; i < change->functions->len; i++) {
        const struct change_reach one = change_function_reach(
            &g_array_index(change->functions, struct changed_function, i), reached);
        sum.functions_entered += one.functions_entered;
        sum.blocks += one.blocks;
        sum.blocks_reached += one.blocks_reached;
    }
    return sum;
}
