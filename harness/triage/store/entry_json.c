// The JSON of the store's entries. Nothing else knows their keys.
#include "harness/triage/store/entry.h"

#include "support/error.h"

static void clear_array(void *member) {
    g_clear_pointer((GArray **)member, g_array_unref);
}

static void append_count(GArray *counts, const char *origin, const json_t *count) {
    struct origin_count added = {.count = json_integer_value(count)};
    g_strlcpy(added.origin, origin, sizeof added.origin);
    g_array_append_val(counts, added);
}

static bool read_counts(void *member, const json_t *value) {
    GArray *counts = *(GArray **)member = g_array_new(false, false, sizeof(struct origin_count));
    bool sound = !value || json_is_object(value);
    const char *origin;
    const json_t *count;
    json_object_foreach((json_t *)value, origin, count) {
        append_count(counts, origin, count);
        sound &= json_is_integer(count);
    }
    return sound;
}

static json_t *write_counts(const void *member) {
    const GArray *counts = *(GArray *const *)member;
    json_t *object = json_object();
    for (unsigned i = 0; i < counts->len; i++) {
        const struct origin_count *each = &g_array_index(counts, struct origin_count, i);
        json_object_set_new(object, each->origin, json_integer(each->count));
    }
    return object;
}

static bool read_total(void *member, const json_t *value) {
    read_counts(member, NULL);
    append_count(*(GArray **)member, "", value);
    return true;
}

static json_t *write_total(const void *member) {
    return json_integer(entry_count(&(struct entry){.counts = *(GArray *const *)member}));
}

static bool read_majors(void *member, const json_t *value) {
    GArray *majors = *(GArray **)member = g_array_new(false, false, sizeof(unsigned));
    for (size_t i = 0; i < json_array_size(value); i++) {
        const unsigned major = (unsigned)json_integer_value(json_array_get(value, i));
        g_array_append_val(majors, major);
    }
    return !value || json_is_array(value);
}

static json_t *write_majors(const void *member) {
    const GArray *majors = *(GArray *const *)member;
    json_t *array = json_array();
    for (unsigned i = 0; i < majors->len; i++)
        json_array_append_new(array, json_integer(g_array_index(majors, unsigned, i)));
    return array;
}

static bool read_stage(void *member, const json_t *value) {
    *(enum blamed_stage *)member = BLAME_UNKNOWN;
    for (enum blamed_stage stage = BLAME_UNKNOWN; stage <= BLAME_BACK_END; stage++) {
        if (g_strcmp0(json_string_value(value), blamed_stage_name(stage)) == 0)
            *(enum blamed_stage *)member = stage;
    }
    return !value || json_is_string(value);
}

static json_t *write_stage(const void *member) {
    return json_string(blamed_stage_name(*(const enum blamed_stage *)member));
}

static bool read_reach(void *member, const json_t *value) {
    *(enum reach *)member = REACH_FRONT_END;
    return !value || reach_from_name(json_string_value(value), member);
}

static json_t *write_reach(const void *member) {
    return json_string(reach_name(*(const enum reach *)member));
}

static bool read_stock(void *member, const json_t *value) {
    *(enum script_answer *)member = json_is_true(value)    ? SCRIPT_BUG_SHOWN
                                    : json_is_false(value) ? SCRIPT_BUG_GONE
                                                           : SCRIPT_CANNOT_TELL;
    return !value || json_is_boolean(value) || json_is_null(value);
}

static json_t *write_stock(const void *member) {
    const enum script_answer answer = *(const enum script_answer *)member;
    return answer == SCRIPT_CANNOT_TELL ? json_null() : json_boolean(answer == SCRIPT_BUG_SHOWN);
}

static bool read_answer(void *member, const json_t *value) {
    return answer_from_json(member, value);
}

static json_t *write_answer(const void *member) {
    return answer_to_json(member);
}

#define FIELD(owner, key, member, type, presence)                                                  \
    { key, offsetof(struct owner, member), &type##_field, FIELD_##presence }

static const struct field run_fields[] = {
    FIELD(run_summary, "output", output, text, USUAL),
    FIELD(run_summary, "ending", ending, text, USUAL),
    {0},
};

static bool read_run(void *member, const json_t *value) {
    return !fields_read(run_fields, member, value);
}

static json_t *write_run(const void *member) {
    const struct run_summary *run = member;
    return *run->ending ? fields_write(run_fields, run, json_object()) : json_null();
}

static void clear_run(void *member) {
    fields_clear(run_fields, member);
}

static const struct field_type counts_field = {read_counts, write_counts, clear_array};
static const struct field_type total_field = {read_total, write_total, clear_array};
static const struct field_type majors_field = {read_majors, write_majors, clear_array};
static const struct field_type stage_field = {read_stage, write_stage, NULL};
static const struct field_type reach_field = {read_reach, write_reach, NULL};
static const struct field_type stock_field = {read_stock, write_stock, NULL};
static const struct field_type answer_field = {read_answer, write_answer, NULL};
static const struct field_type run_field = {read_run, write_run, clear_run};

static const struct field description_fields[] = {
    FIELD(description, "verdict", verdict, verdict, REQUIRED),
    FIELD(description, "signature", signature, text, REQUIRED),
    FIELD(description, "reason", reason, text, USUAL),
    FIELD(description, "config", config, text, USUAL),
    FIELD(description, "instructions", instructions, number, USUAL),
    FIELD(description, "reach", reach, reach, USUAL),
    FIELD(description, "features", features, names, USUAL),
    FIELD(description, "telling", telling, names, USUAL),
    FIELD(description, "families", families, names, USUAL),
    FIELD(description, "baseline", baseline, answer, SPARSE),
    {0},
};

static const struct field entry_fields[] = {
    FIELD(entry, "id", id, text, REQUIRED),
    FIELD(entry, "aliases", aliases, names, SPARSE),
    FIELD(entry, "counts", counts, counts, SPARSE),
    FIELD(entry, "first_seen", first_seen, number, USUAL),
    FIELD(entry, "llvm", majors, majors, USUAL),
    FIELD(entry, "builds", builds, names, SPARSE),
    {0},
};

static const struct field sample_fields[] = {
    FIELD(sample, "name", name, text, REQUIRED),
    FIELD(sample, "side", side, text, SPARSE),
    FIELD(sample, "guess", guess, text, SPARSE),
    FIELD(sample, "recognised", recognised, flag, SPARSE),
    FIELD(sample, "compared_with", compared_with, number, SPARSE),
    FIELD(sample, "listed", listed, flag, USUAL),
    FIELD(sample, "merged", merged, flag, SPARSE),
    FIELD(sample, "attempts", attempts, number, SPARSE),
    FIELD(sample, "rounds", rounds, number, SPARSE),
    FIELD(sample, "progress", progress, text, SPARSE),
    FIELD(sample, "original", original, text, SPARSE),
    FIELD(sample, "not_on", not_on, names, SPARSE),
    {0},
};

static const struct field bucket_fields[] = {
    FIELD(bucket, "title", title, text, REQUIRED),
    FIELD(bucket, "cause", cause, text, SPARSE),
    FIELD(bucket, "flaky", flaky, flag, USUAL),
    FIELD(bucket, "unreproduced", unreproduced, flag, SPARSE),
    FIELD(bucket, "cleared", cleared, names, SPARSE),
    FIELD(bucket, "names", names, names, SPARSE),
    FIELD(bucket, "absorbed", absorbed, names, SPARSE),
    FIELD(bucket, "guesses_right", guesses_right, number, SPARSE),
    FIELD(bucket, "guesses_wrong", guesses_wrong, number, SPARSE),
    {0},
};

static const struct field reproducer_fields[] = {
    FIELD(bucket, "stage", stage, stage, USUAL),
    FIELD(bucket, "pass", pass, nullable_text, USUAL),
    FIELD(bucket, "minimal", minimal, flag, USUAL),
    FIELD(bucket, "conclusive", conclusive, flag, USUAL),
    FIELD(bucket, "culprits", culprits, names, SPARSE),
    FIELD(bucket, "key", key, names, USUAL),
    FIELD(bucket, "steering", steering, names, USUAL),
    FIELD(bucket, "expected", expected, run, USUAL),
    FIELD(bucket, "actual", actual, run, USUAL),
    FIELD(bucket, "counterexample", example, text, SPARSE),
    FIELD(bucket, "versions", versions, versions, USUAL),
    FIELD(bucket, "stock", stock, stock, USUAL),
    FIELD(bucket, "culprit_places", culprit_places, names, SPARSE),
    FIELD(bucket, "diagnosis", diagnosis, diagnosis, SPARSE),
    {0},
};

static const struct field known_fields[] = {
    FIELD(bucket, "count", entry.counts, total, USUAL),
    FIELD(bucket, "id", entry.id, text, USUAL),
    FIELD(bucket, "signature", entry.smallest.signature, text, USUAL),
    FIELD(bucket, "baseline", entry.smallest.baseline, answer, SPARSE),
    FIELD(bucket, "conclusive", conclusive, flag, USUAL),
    FIELD(bucket, "basis", diagnosis.basis, cause_basis, SPARSE),
    FIELD(bucket, "verdict", entry.smallest.verdict, verdict, USUAL),
    FIELD(bucket, "key", key, names, USUAL),
    FIELD(bucket, "telling", entry.smallest.telling, names, USUAL),
    FIELD(bucket, "llvm", entry.majors, majors, USUAL),
    FIELD(bucket, "builds", entry.builds, names, SPARSE),
    FIELD(bucket, "stage", stage, stage, USUAL),
    FIELD(bucket, "pass", pass, nullable_text, USUAL),
    FIELD(bucket, "names", names, names, SPARSE),
    FIELD(bucket, "steering", steering, names, USUAL),
    {0},
};

static const struct field public_fields[] = {
    FIELD(bucket, "id", entry.id, text, USUAL),
    FIELD(bucket, "aliases", entry.aliases, names, USUAL),
    FIELD(bucket, "count", entry.counts, total, USUAL),
    FIELD(bucket, "flaky", flaky, flag, USUAL),
    FIELD(bucket, "verdict", entry.smallest.verdict, verdict, USUAL),
    FIELD(bucket, "title", title, text, USUAL),
    FIELD(bucket, "first_seen", entry.first_seen, number, USUAL),
    FIELD(bucket, "config", entry.smallest.config, text, USUAL),
    FIELD(bucket, "features", entry.smallest.features, names, USUAL),
    FIELD(bucket, "families", entry.smallest.families, names, USUAL),
    FIELD(bucket, "llvm", entry.majors, majors, USUAL),
    FIELD(bucket, "builds", entry.builds, names, SPARSE),
    FIELD(bucket, "reason", entry.smallest.reason, text, USUAL),
    FIELD(bucket, "instructions", entry.smallest.instructions, number, USUAL),
    FIELD(bucket, "reach", entry.smallest.reach, reach, USUAL),
    FIELD(bucket, "path", path, text, USUAL),
    FIELD(bucket, "culprits", culprits, names, USUAL),
    FIELD(bucket, "baseline", entry.smallest.baseline, answer, SPARSE),
    {0},
};

static const struct field public_reproducer_fields[] = {
    FIELD(bucket, "stage", stage, stage, USUAL),
    FIELD(bucket, "pass", pass, nullable_text, USUAL),
    FIELD(bucket, "expected", expected, run, USUAL),
    FIELD(bucket, "actual", actual, run, USUAL),
    FIELD(bucket, "counterexample", example, text, SPARSE),
    FIELD(bucket, "versions", versions, versions, USUAL),
    FIELD(bucket, "stock", stock, stock, USUAL),
    FIELD(bucket, "culprit_places", culprit_places, names, SPARSE),
    {0},
};

// A NULL `object` gives an empty record. Errors after the first are dropped.
static bool read_part(const struct field *fields, void *record, const json_t *object,
                      GError **error) {
    const char *wrong = fields_read(fields, record, object);
    if (!wrong || !object)
        return true;
    return fail_with(error && !*error ? error : NULL, "its \"%s\" is missing or wrong", wrong);
}

static bool read_entry(struct entry *entry, const json_t *object, GError **error) {
    const bool sound = read_part(entry_fields, entry, object, error);
    if (!read_part(description_fields, &entry->smallest, object, error))
        return false;
    if (!json_object_get(object, "reach")) // An older diverge wrote it.
        entry->smallest.reach = described_reach(&entry->smallest);
    return sound;
}

static json_t *write_entry(const struct entry *entry) {
    return fields_write(entry_fields, entry,
                        fields_write(description_fields, &entry->smallest, json_object()));
}

static void clear_entry(struct entry *entry) {
    fields_clear(entry_fields, entry);
    fields_clear(description_fields, &entry->smallest);
}

sample *sample_from_json(const json_t *object, GError **error) {
    g_autoptr(sample) waiting = g_new0(sample, 1);
    const bool sound = read_entry(&waiting->entry, object, error) &&
                       read_part(sample_fields, waiting, object, error);
    return sound ? g_steal_pointer(&waiting) : NULL;
}

bucket *bucket_from_json(const json_t *object, GError **error) {
    g_autoptr(bucket) filed = g_new0(bucket, 1);
    filed->path = g_strdup("");
    filed->known_as = g_strdup("");
    filed->nearest_known = g_strdup("");
    const bool sound = read_entry(&filed->entry, object, error) &&
                       read_part(bucket_fields, filed, object, error) &&
                       read_part(reproducer_fields, filed, object, error);
    return sound ? g_steal_pointer(&filed) : NULL;
}

json_t *sample_to_json(const sample *waiting) {
    return fields_write(sample_fields, waiting, write_entry(&waiting->entry));
}

json_t *bucket_to_json(const bucket *filed) {
    json_t *object = fields_write(bucket_fields, filed, write_entry(&filed->entry));
    return bucket_is_reduced(filed) ? fields_write(reproducer_fields, filed, object) : object;
}

bucket *bucket_from_known_json(const json_t *object) {
    bucket *filed = bucket_new();
    fields_read(known_fields, filed, object);
    return filed;
}

json_t *bucket_to_known_json(const bucket *filed) {
    return fields_write(known_fields, filed, json_object());
}

json_t *bucket_to_public_json(const bucket *listed) {
    json_t *object = fields_write(public_fields, listed, json_object());
    json_object_set_new(object, "reduced", json_boolean(bucket_is_reduced(listed)));
    const enum novelty novelty = entry_novelty(&listed->entry);
    if (novelty != NOVELTY_UNASKED)
        json_object_set_new(object, "new", json_boolean(novelty == NOVELTY_NEW));
    if (!bucket_is_reduced(listed))
        return object;
    json_object_set_new(object, "folder", json_sprintf("findings/%s", listed->entry.id));
    return fields_write(public_reproducer_fields, listed, object);
}

sample *sample_new(void) {
    return sample_from_json(NULL, NULL);
}

bucket *bucket_new(void) {
    return bucket_from_json(NULL, NULL);
}

void sample_free(sample *waiting) {
    if (!waiting)
        return;
    clear_entry(&waiting->entry);
    fields_clear(sample_fields, waiting);
    g_free(waiting);
}

void bucket_free(bucket *filed) {
    if (!filed)
        return;
    clear_entry(&filed->entry);
    fields_clear(bucket_fields, filed);
    fields_clear(reproducer_fields, filed);
    g_free(filed->path);
    g_free(filed->known_as);
    g_free(filed->nearest_known);
    g_free(filed);
}

GPtrArray *samples_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)sample_free);
}

GPtrArray *buckets_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)bucket_free);
}

sample *sample_copy(const sample *waiting) {
    g_autoptr(json_t) object = sample_to_json(waiting);
    return sample_from_json(object, NULL);
}

bucket *bucket_copy(const bucket *filed) {
    g_autoptr(json_t) object = bucket_to_json(filed);
    return bucket_from_json(object, NULL);
}

void description_copy(struct description *description, const struct description *from) {
    fields_copy(description_fields, description, from);
}

void bucket_take_reproducer(bucket *filed, const bucket *from) {
    set_text(&filed->title, from->title);
    filed->flaky = from->flaky;
    description_copy(&filed->entry.smallest, &from->entry.smallest);
    fields_copy(reproducer_fields, filed, from);
}
