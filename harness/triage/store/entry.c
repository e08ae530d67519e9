#include "harness/triage/store/entry.h"

#include "harness/triage/identity.h"
#include "ir/case/directives.h"
#include "ir/libllvm/library.h"
#include "ir/libllvm/plugins.h"

// A release build of LLVM names a node by its address.
static char *without_addresses(const check_result *result) {
    g_autofree char *line = one_line(result->reason);
    if (result->verdict == VERDICT_WRONG_CODE)
        return g_steal_pointer(&line);
    g_autoptr(GRegex) address = g_regex_new("\\b0x[0-9a-f]{12}\\b", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(address, line, -1, 0, "_", 0, NULL);
}

void describe_case(struct description *description, GBytes *source, const check_result *result) {
    g_autofree char *signature = signature_of(source, result);
    g_autofree char *reason = without_addresses(result);
    g_autofree char *config = config_format(&result->config);
    description->verdict = result->verdict;
    description->instructions = result->instructions;
    set_text(&description->signature, signature);
    set_text(&description->reason, reason);
    set_text(&description->config, config);

    struct feature_sets sets = feature_sets_of(source, result);
    g_ptr_array_set_size(description->features, 0);
    g_ptr_array_set_size(description->telling, 0);
    names_add_strv(description->features, sets.all);
    names_add_strv(description->telling, sets.telling);
    feature_sets_clear(&sets);
    description->reach = described_reach(description);

    g_ptr_array_set_size(description->families, 0);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (result->families & FAMILY_BIT(family))
            names_add(description->families, family_name(family));
    }
}

enum reach described_reach(const struct description *description) {
    return reach_of(description->verdict, (const char *const *)description->features->pdata,
                    description->features->len, NULL);
}

bool is_violation(const struct description *description) {
    return g_str_equal(description->signature, VIOLATION_SIGNATURE);
}

char *entry_kind(const struct entry *entry) {
    const char *novelty = novelty_name(entry_novelty(entry));
    return g_strconcat(entry->smallest.signature, *novelty ? "|" : "", novelty, NULL);
}

json_int_t entry_count(const struct entry *entry) {
    json_int_t total = 0;
    for (unsigned i = 0; i < entry->counts->len; i++)
        total += g_array_index(entry->counts, struct origin_count, i).count;
    return total;
}

static json_int_t *count_by(struct entry *entry, const char *origin) {
    unsigned i = 0;
    while (i < entry->counts->len &&
           !g_str_equal(g_array_index(entry->counts, struct origin_count, i).origin, origin))
        i++;
    if (i == entry->counts->len) {
        struct origin_count added = {0};
        g_strlcpy(added.origin, origin, sizeof added.origin);
        g_array_append_val(entry->counts, added);
    }
    return &g_array_index(entry->counts, struct origin_count, i).count;
}

void entry_count_one(struct entry *entry, const char *origin) {
    ++*count_by(entry, origin);
}

bool entry_answers_to(const struct entry *entry, const char *id) {
    return g_str_equal(entry->id, id) || names_contain(entry->aliases, id);
}

bool entry_is_among(const struct entry *entry, GHashTable *ids) {
    for (unsigned i = 0; i < entry->aliases->len; i++) {
        if (g_hash_table_contains(ids, entry->aliases->pdata[i]))
            return true;
    }
    return g_hash_table_contains(ids, entry->id);
}

bucket *bucket_with_id(const GPtrArray *buckets, const char *id) {
    for (unsigned i = 0; i < buckets->len; i++) {
        bucket *filed = buckets->pdata[i];
        if (entry_answers_to(&filed->entry, id))
            return filed;
    }
    return NULL;
}

void entry_add_alias(struct entry *entry, const char *id) {
    if (*id && !entry_answers_to(entry, id))
        names_add(entry->aliases, id);
}

static bool has_major(const struct entry *entry, unsigned major) {
    for (unsigned i = 0; i < entry->majors->len; i++) {
        if (g_array_index(entry->majors, unsigned, i) == major)
            return true;
    }
    return false;
}

static void add_major(struct entry *entry, unsigned major) {
    if (!has_major(entry, major))
        g_array_append_val(entry->majors, major);
}

struct found_on on_loaded_llvm(void) {
    return (struct found_on){llvm_major(), build_with_plugins()};
}

void entry_add_llvm(struct entry *entry, struct found_on llvm) {
    add_major(entry, llvm.major);
    names_add(entry->builds, llvm.build);
}

bool entry_has_llvms_of(const struct entry *entry, const struct entry *other) {
    for (unsigned i = 0; i < other->majors->len; i++) {
        if (!has_major(entry, g_array_index(other->majors, unsigned, i)))
            return false;
    }
    return other->builds->len ? !names_outside(other->builds, entry->builds) : !entry->builds->len;
}

bool entry_assume_llvm(struct entry *entry, struct found_on llvm) {
    if (entry->builds->len || !has_major(entry, llvm.major))
        return false;
    names_add(entry->builds, llvm.build);
    return true;
}

void entry_join(struct entry *entry, const struct entry *other, enum joining joining) {
    for (unsigned i = 0; i < other->counts->len; i++) {
        const struct origin_count *theirs = &g_array_index(other->counts, struct origin_count, i);
        json_int_t *ours = count_by(entry, theirs->origin);
        *ours = joining == JOIN_SAME_FINDINGS ? MAX(*ours, theirs->count) : *ours + theirs->count;
    }
    for (unsigned i = 0; i < other->aliases->len; i++)
        entry_add_alias(entry, other->aliases->pdata[i]);
    for (unsigned i = 0; i < other->majors->len; i++)
        add_major(entry, g_array_index(other->majors, unsigned, i));
    names_add_all(entry->builds, other->builds);
    if (other->first_seen && (!entry->first_seen || other->first_seen < entry->first_seen))
        entry->first_seen = other->first_seen;
}
