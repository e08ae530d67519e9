#include "harness/lane/pool.h"

#include "ir/case/source.h"

#include <xxhash.h>

enum { LIST_LIMIT = 1 << 14, USER_PERCENT = 88, ROOT_PERCENT = 60, CANDIDATES = 3 };

struct pool {
    GPtrArray *lists[LINEAGE_COUNT][2]; // Roots, then descendants.
    GHashTable *texts;
};

static void parent_free(void *parent) {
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

static uint64_t machine_of(struct config *config) {
    *config->passes = '\0';
    g_autofree char *text = config_format(config);
    return XXH3_64bits(text, strlen(text));
}

void pool_add(pool *parents, GBytes *source, enum lineage lineage, const uint64_t *ancestor,
              struct rng *rng) {
    struct case_header header;
    if (g_hash_table_contains(parents->texts, source) ||
        !source_header("parent", source, &header, NULL))
        return;
    GPtrArray *list = parents->lists[lineage][ancestor != NULL];
    if (list->len == LIST_LIMIT) {
        const unsigned dropped = rng_below(rng, list->len);
        g_hash_table_remove(parents->texts, ((struct parent *)list->pdata[dropped])->source);
        g_ptr_array_remove_index_fast(list, dropped);
    }
    struct parent *parent = g_new0(struct parent, 1);
    parent->source = g_bytes_ref(source);
    parent->lineage = lineage;
    parent->root = ancestor ? *ancestor
                            : XXH3_64bits(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    parent->machine = machine_of(&header.config);
    g_ptr_array_add(list, parent);
    g_hash_table_add(parents->texts, source);
}

unsigned pool_size(const pool *parents, enum lineage lineage) {
    return parents->lists[lineage][0]->len + parents->lists[lineage][1]->len;
}

struct parent *pool_draw(const pool *parents, struct rng *rng) {
    const bool is_users = !pool_size(parents, LINEAGE_OWN) ||
                          (pool_size(parents, LINEAGE_USER) && rng_percent(rng, USER_PERCENT));
    GPtrArray *const *lists = parents->lists[is_users ? LINEAGE_USER : LINEAGE_OWN];
    const GPtrArray *list =
        lists[!lists[0]->len || (lists[1]->len && !rng_percent(rng, ROOT_PERCENT))];
    struct parent *best = NULL;
    for (unsigned i = 0; list->len && i < CANDIDATES; i++) {
        struct parent *drawn = list->pdata[rng_below(rng, list->len)];
        if (!drawn->is_retired && (!best || drawn->cost < best->cost))
            best = drawn;
    }
    return best;
}
