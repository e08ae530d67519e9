#include "harness/lane/pool.h"

#include "ir/case/case.h"
#include "ir/case/source.h"

#include <xxhash.h>

enum {
    LIST_LIMIT = 1 << 14,
    ROOT_PERCENT = 60,
    OWN_ROOT_PERCENT = 88,
    CANDIDATES = 3,
    OWN_CANDIDATES = 8,
    // An own parent's cost to begin with: in a small one each mutation is near the point.
    BYTE_COST = 30,
    BATCH_COST = 4000, // For each batch that has reached the block that a parent was kept for.
    ROOT_BATCHES = 3,  // Stands in for that count where a parent was kept for no block.
};

struct pool {
    GPtrArray *lists[LINEAGE_COUNT][2]; // Roots, then descendants.
    GHashTable *texts;
};

void parent_free(void *parent) {
    g_bytes_unref(((struct parent *)parent)->source);
    g_free(parent);
}

pool *pool_new(void) {
    pool *parents = g_new0(pool, 1);
    for (unsigned i = 0; i < 2 * LINEAGE_COUNT; i++)
        parents->lists[i / 2][i % 2] = g_ptr_array_new_with_free_func(parent_free);
    parents->texts = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    return parents;
}

void pool_free(pool *parents) {
    for (unsigned i = 0; i < 2 * LINEAGE_COUNT; i++)
        g_ptr_array_unref(parents->lists[i / 2][i % 2]);
    g_hash_table_unref(parents->texts);
    g_free(parents);
}

// Declarations and attributes do not count.
static size_t body_size(GBytes *source) {
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    const char *start = g_strstr_len(text, (gssize)size, "\ndefine ");
    const char *end = g_strrstr_len(text, (gssize)size, "\n}\n");
    return start && end > start ? (size_t)(end - start) : size;
}

struct parent *parent_new(GBytes *source, enum lineage lineage) {
    struct case_header header;
    if (!source_header("parent", source, &header, NULL))
        return NULL;
    *header.config.passes = '\0';
    g_autofree char *machine = config_format(&header.config);
    struct parent *parent = g_new0(struct parent, 1);
    parent->source = g_bytes_ref(source);
    parent->lineage = lineage;
    parent->shape = -1;
    parent->cost = lineage == LINEAGE_OWN ? BYTE_COST * (double)body_size(source) : 0;
    parent->root = XXH3_64bits(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    parent->machine = XXH3_64bits(machine, strlen(machine));
    return parent;
}

struct parent *pool_add(pool *parents, GBytes *source, enum lineage lineage,
                        const uint64_t *ancestor, struct rng *rng) {
    struct parent *parent =
        g_hash_table_contains(parents->texts, source) ? NULL : parent_new(source, lineage);
    if (!parent)
        return NULL;
    GPtrArray *list = parents->lists[lineage][ancestor != NULL];
    if (list->len == LIST_LIMIT) {
        const unsigned dropped = rng_below(rng, list->len);
        g_hash_table_remove(parents->texts, ((struct parent *)list->pdata[dropped])->source);
        g_ptr_array_remove_index_fast(list, dropped);
    }
    parent->root = ancestor ? *ancestor : parent->root;
    g_ptr_array_add(list, parent);
    g_hash_table_add(parents->texts, source);
    return parent;
}

void pool_add_shape(pool *parents, unsigned shape) {
    g_autoptr(ir_case) empty = case_new();
    g_autoptr(GBytes) source = case_print(empty);
    struct parent *parent = parent_new(source, LINEAGE_SHAPE);
    parent->shape = (int)shape;
    g_ptr_array_add(parents->lists[LINEAGE_SHAPE][0], parent);
}

unsigned pool_size(const pool *parents, enum lineage lineage) {
    return parents->lists[lineage][0]->len + parents->lists[lineage][1]->len;
}

static enum lineage draw_lineage(const pool *parents, struct rng *rng) {
    static const unsigned shares[LINEAGE_COUNT] = {[LINEAGE_SHAPE] = 2,
                                                   [LINEAGE_OWN] = 3,
                                                   [LINEAGE_USER] = 22,
                                                   [LINEAGE_REACHING] = 200,
                                                   [LINEAGE_DIFFERING] = 200};
    enum lineage drawn = LINEAGE_OWN;
    unsigned total = 0;
    for (enum lineage lineage = 0; lineage < LINEAGE_COUNT; lineage++) {
        if (!pool_size(parents, lineage))
            continue;
        total += shares[lineage];
        drawn = rng_below(rng, total) < shares[lineage] ? lineage : drawn;
    }
    return drawn;
}

// What is reached again and again needs no parent of its own.
static double standing(const struct parent *parent) {
    if (parent->lineage != LINEAGE_OWN)
        return parent->cost;
    return parent->cost + BATCH_COST * (parent->batches ? *parent->batches : ROOT_BATCHES);
}

struct parent *pool_draw(const pool *parents, struct rng *rng) {
    const enum lineage lineage = draw_lineage(parents, rng);
    const bool is_own = lineage <= LINEAGE_OWN;
    GPtrArray *const *lists = parents->lists[lineage];
    const GPtrArray *list =
        lists[!lists[0]->len ||
              (lists[1]->len && !rng_percent(rng, is_own ? OWN_ROOT_PERCENT : ROOT_PERCENT))];
    struct parent *best = NULL;
    for (unsigned i = 0; list->len && i < (is_own ? OWN_CANDIDATES : CANDIDATES); i++) {
        struct parent *drawn = list->pdata[rng_below(rng, list->len)];
        if (!drawn->is_retired && (!best || standing(drawn) < standing(best)))
            best = drawn;
    }
    return best;
}
