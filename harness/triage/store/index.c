#include "harness/triage/store/index.h"

#include "harness/triage/cure/branch.h"
#include "harness/triage/identity.h"

struct bucket_index {
    GHashTable *by_id;
    GHashTable *by_cause[NOVELTY_OLD + 1]; // And by id too.
    GHashTable *by_cure;
};

static GHashTable *table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

bucket_index *bucket_index_new(const GPtrArray *buckets) {
    bucket_index *index = g_new(bucket_index, 1);
    index->by_id = table_new();
    index->by_cure = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(index->by_cause); i++)
        index->by_cause[i] = table_new();
    for (unsigned i = 0; i < buckets->len; i++)
        bucket_index_add(index, buckets->pdata[i]);
    return index;
}

void bucket_index_free(bucket_index *index) {
    g_hash_table_unref(index->by_id);
    g_hash_table_unref(index->by_cure);
    for (size_t i = 0; i < G_N_ELEMENTS(index->by_cause); i++)
        g_hash_table_unref(index->by_cause[i]);
    g_free(index);
}

const char *bucket_cause(const bucket *filed) {
    return *filed->cause ? filed->cause : filed->entry.id;
}

static void add_unless_taken(GHashTable *table, const char *id, bucket *filed) {
    if (!g_hash_table_contains(table, id))
        g_hash_table_insert(table, g_strdup(id), filed);
}

// With all else that two buckets of one cause have in common.
static char *cure_key(const bucket *filed, unsigned cure) {
    const struct diagnosis *diagnosis = &filed->diagnosis;
    g_autofree char *needs = names_join(diagnosis->needs, ",");
    return g_strdup_printf("%s|%d|%s|%s|%" G_GUINT64_FORMAT, diagnosis->build,
                           entry_novelty(&filed->entry), diagnosis->symptom, needs,
                           branch_number(g_array_index(diagnosis->cures, struct branch, cure)));
}

static unsigned count_shared(const GArray *branches, unsigned first_few, const GArray *others) {
    unsigned count = 0;
    for (unsigned i = 0; i < MIN(branches->len, first_few); i++) {
        for (unsigned j = 0; j < others->len; j++)
            count += branch_number(g_array_index(branches, struct branch, i)) ==
                     branch_number(g_array_index(others, struct branch, j));
    }
    return count;
}

// For buckets that were made apart, and so never tried on each other's cures.
static bucket *bucket_with_cures_of(const bucket_index *index, const bucket *made) {
    const struct diagnosis *own = &made->diagnosis;
    for (unsigned i = 0; i < own->cures->len; i++) {
        g_autofree char *key = cure_key(made, i);
        bucket *filed = g_hash_table_lookup(index->by_cure, key);
        if (filed && count_shared(own->cures, 1, filed->diagnosis.cures) &&
            2 * count_shared(own->marks, G_MAXUINT, filed->diagnosis.marks) >= own->marks->len)
            return filed;
    }
    return NULL;
}

void bucket_index_add(bucket_index *index, bucket *filed) {
    GHashTable *by_cause = index->by_cause[entry_novelty(&filed->entry)];
    const GPtrArray *aliases = filed->entry.aliases;
    add_unless_taken(by_cause, bucket_cause(filed), filed);
    if (filed->diagnosis.cures->len) {
        g_autofree char *key = cure_key(filed, 0);
        add_unless_taken(index->by_cure, key, filed);
    }
    for (unsigned i = 0; i <= aliases->len; i++) {
        const char *id = i ? aliases->pdata[i - 1] : filed->entry.id;
        add_unless_taken(index->by_id, id, filed);
        add_unless_taken(by_cause, id, filed);
    }
}

bucket *indexed_bucket(const bucket_index *index, const char *id) {
    return g_hash_table_lookup(index->by_id, id);
}

bucket *home_for(const bucket_index *index, bucket *made) {
    bucket *home =
        g_hash_table_lookup(index->by_cause[entry_novelty(&made->entry)], bucket_cause(made));
    home = home ? home : bucket_with_cures_of(index, made);
    while (!home && indexed_bucket(index, made->entry.id)) {
        char id[BUCKET_ID_SIZE];
        id_from_text(id, made->entry.id);
        set_text(&made->cause, bucket_cause(made));
        set_text(&made->entry.id, id);
    }
    return home;
}

void set_apart(const bucket_index *index, bucket *made) {
    GHashTable *by_cause = index->by_cause[entry_novelty(&made->entry)];
    for (const bucket *other; (other = g_hash_table_lookup(by_cause, bucket_cause(made)));) {
        if (made->diagnosis.basis != CAUSE_BY_CURES || other->diagnosis.basis != CAUSE_BY_CURES ||
            !g_str_equal(made->diagnosis.build, other->diagnosis.build))
            return;
        char id[BUCKET_ID_SIZE];
        id_from_text(id, made->cause);
        set_text(&made->cause, *made->cause ? id : "");
        id_from_text(id, made->entry.id);
        set_text(&made->entry.id, id);
    }
}
