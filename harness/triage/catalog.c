#include "harness/triage/catalog.h"

#include "harness/triage/blame.h"
#include "support/names.h"

enum { CURES_TO_RECOGNISE = 3 };

struct catalog {
    GPtrArray *specimens;
    GHashTable *by_symptom; // To a GPtrArray of those that fail.
};

GPtrArray *specimens_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)specimen_free);
}

catalog *catalog_new(GPtrArray *specimens) {
    catalog *known = g_new(catalog, 1);
    known->specimens = specimens;
    known->by_symptom =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < specimens->len; i++) {
        specimen *each = specimens->pdata[i];
        if (!specimen_examine(each))
            continue;
        GPtrArray *alike = g_hash_table_lookup(known->by_symptom, each->diagnosis.symptom);
        if (!alike)
            g_hash_table_insert(known->by_symptom, each->diagnosis.symptom,
                                alike = g_ptr_array_new());
        g_ptr_array_add(alike, each);
    }
    return known;
}

void catalog_free(catalog *known) {
    g_hash_table_unref(known->by_symptom);
    g_ptr_array_unref(known->specimens);
    g_free(known);
}

const GPtrArray *catalog_specimens(const catalog *known) {
    return known->specimens;
}

static bool may_share_side(const struct diagnosis *one, const struct diagnosis *other) {
    return !*one->side || !*other->side || g_str_equal(one->side, other->side);
}

static GPtrArray *alike_in_symptom(const catalog *known, specimen *subject) {
    GPtrArray *alike = g_ptr_array_new();
    const GPtrArray *all = specimen_examine(subject)
                               ? g_hash_table_lookup(known->by_symptom, subject->diagnosis.symptom)
                               : NULL;
    for (unsigned i = 0; all && i < all->len; i++) {
        specimen *each = all->pdata[i];
        if (may_share_side(&each->diagnosis, &subject->diagnosis))
            g_ptr_array_add(alike, each);
    }
    return alike;
}

// All that the specimens' causes are recognised by.
static GArray *telling_branches(const GPtrArray *specimens) {
    GArray *branches = g_array_new(false, false, sizeof(struct branch));
    for (unsigned i = 0; i < specimens->len; i++) {
        const struct diagnosis *each = &((const specimen *)specimens->pdata[i])->diagnosis;
        g_array_append_vals(branches, each->cures->data, MIN(each->cures->len, CURES_TO_RECOGNISE));
        g_array_append_vals(branches, each->marks->data, each->marks->len);
    }
    return branches;
}

// A cure may switch off a whole transformation, such as tail calls, with all of its bugs. So the
// subject must also take the same way through that.
static bool has_marks_of(specimen *subject, const struct diagnosis *other) {
    if (names_outside(other->needs, subject->diagnosis.features))
        return false;
    unsigned taken = 0;
    for (unsigned i = 0; i < other->marks->len; i++)
        taken += specimen_takes(subject, g_array_index(other->marks, struct branch, i));
    return 2 * taken >= other->marks->len;
}

// Whether each of the best few cures of `other` also cures the subject.
static bool is_cured_like(specimen *subject, const specimen *other, unsigned few) {
    const GArray *cures = other->diagnosis.cures;
    if (!cures->len || !has_marks_of(subject, &other->diagnosis))
        return false;
    for (unsigned i = 0; i < MIN(cures->len, few); i++) {
        if (!specimen_is_cured_by(subject, g_array_index(cures, struct branch, i)))
            return false;
    }
    return true;
}

specimen *catalog_recognise(const catalog *known, specimen *subject) {
    g_autoptr(GPtrArray) alike = alike_in_symptom(known, subject);
    if (alike->len && subject->diagnosis.basis == CAUSE_BY_SYMPTOM)
        return alike->pdata[0];
    for (unsigned i = 0; i < alike->len; i++) {
        specimen *each = alike->pdata[i];
        if (g_str_equal(each->diagnosis.digest, subject->diagnosis.digest))
            return each;
    }
    g_autoptr(GArray) branches = telling_branches(alike);
    specimen_watch(subject, branches);
    for (unsigned i = 0; i < alike->len; i++) {
        if (is_cured_like(subject, alike->pdata[i], CURES_TO_RECOGNISE))
            return alike->pdata[i];
    }
    return NULL;
}

static bool shares_a_pass(const struct diagnosis *one, const struct diagnosis *other) {
    for (unsigned i = 0; i < one->features->len; i++) {
        const char *feature = one->features->pdata[i];
        if (g_str_has_prefix(feature, "pass:") && names_contain(other->features, feature))
            return true;
    }
    return false;
}

// For a subject that has no cures.
static bool looks_like(specimen *subject, specimen *other) {
    const struct diagnosis *own = &subject->diagnosis;
    const bool has_outline = g_str_equal(own->outline, other->diagnosis.outline);
    // Marks may lie in helpers that every pass uses.
    const bool trusts_marks =
        own->marks->len && (!g_str_equal(own->side, blamed_stage_name(BLAME_MIDDLE_END)) ||
                            shares_a_pass(own, &other->diagnosis));
    if (!has_outline && !(trusts_marks && has_marks_of(other, own)))
        return false;
    specimen_diagnose(other);
    if (other->diagnosis.basis != CAUSE_BY_OUTLINE)
        return has_outline && is_cured_like(subject, other, 1);
    return has_outline || (other->diagnosis.marks->len && has_marks_of(subject, &other->diagnosis));
}

// A bug in a calling convention is mostly a step left out. What cures it, if anything, is chance.
static bool needs_same_rarities(specimen *subject, specimen *other) {
    const struct diagnosis *own = &subject->diagnosis;
    if (!own->needs->len || !g_str_equal(own->side, blamed_stage_name(BLAME_BACK_END)) ||
        !g_str_equal(own->outline, other->diagnosis.outline))
        return false;
    specimen_diagnose(other);
    return own->basis == CAUSE_BY_OUTLINE || other->diagnosis.basis == CAUSE_BY_OUTLINE;
}

// The subject has been diagnosed, and `other` has not recognised it.
static bool has_cause_of(specimen *subject, specimen *other, const GArray *own_branches) {
    if (needs_same_rarities(subject, other))
        return true;
    specimen_watch(other, own_branches);
    if (subject->diagnosis.basis == CAUSE_BY_OUTLINE)
        return looks_like(subject, other);
    if (!is_cured_like(other, subject, 1))
        return false;
    specimen_diagnose(other);
    return !names_outside(other->diagnosis.needs, subject->diagnosis.features) &&
           (is_cured_like(subject, other, 1) || is_cured_like(other, subject, CURES_TO_RECOGNISE));
}

specimen *catalog_match(const catalog *known, specimen *subject) {
    specimen *recognised = catalog_recognise(known, subject);
    if (recognised)
        return recognised;
    specimen_diagnose(subject);
    g_autoptr(GPtrArray) alike = alike_in_symptom(known, subject);
    g_autoptr(GArray) own_branches = telling_branches(&(GPtrArray){(void **)&subject, 1});
    for (unsigned i = 0; i < alike->len && subject->diagnosis.basis != CAUSE_OPEN; i++) {
        if (has_cause_of(subject, alike->pdata[i], own_branches))
            return alike->pdata[i];
    }
    return NULL;
}

void catalog_expect(const catalog *known, const GPtrArray *subjects) {
    g_autoptr(GArray) branches = telling_branches(subjects);
    for (unsigned i = 0; i < known->specimens->len; i++) {
        specimen *each = known->specimens->pdata[i];
        if (*each->diagnosis.symptom && each->diagnosis.basis != CAUSE_BY_SYMPTOM)
            specimen_watch(each, branches);
    }
}

struct likeness {
    specimen *other;
    double score;
};

static int likest_first(const void *left, const void *right) {
    const struct likeness *one = left, *other = right;
    return (one->score < other->score) - (one->score > other->score);
}

// The same pass or way of failing counts for more than the share of features that two cases have in
// common.
static double likeness_of(const struct diagnosis *one, const struct diagnosis *other) {
    const unsigned apart = names_outside(one->features, other->features);
    const size_t verdict = strcspn(one->symptom, "|");
    return (double)(one->features->len - apart) / (other->features->len + apart + 1) +
           shares_a_pass(one, other) + (strncmp(one->symptom, other->symptom, verdict) == 0) +
           (g_str_equal(one->symptom, other->symptom) && may_share_side(one, other));
}

GPtrArray *catalog_nearest(const catalog *known, specimen *subject, unsigned most) {
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(struct likeness));
    for (unsigned i = 0; i < known->specimens->len && specimen_examine(subject); i++) {
        specimen *each = known->specimens->pdata[i];
        const struct likeness likeness = {each, likeness_of(&subject->diagnosis, &each->diagnosis)};
        if (*each->diagnosis.symptom)
            g_array_append_val(ranked, likeness);
    }
    g_array_sort(ranked, likest_first);
    GPtrArray *nearest = g_ptr_array_new();
    for (unsigned i = 0; i < MIN(most, ranked->len); i++)
        g_ptr_array_add(nearest, g_array_index(ranked, struct likeness, i).other);
    return nearest;
}
