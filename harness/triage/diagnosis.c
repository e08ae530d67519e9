#include "harness/triage/diagnosis.h"

#include "harness/triage/cure/branch.h"
#include "ir/libllvm/plugins.h"

static const char *const basis_names[] = {
    [CAUSE_OPEN] = "",
    [CAUSE_BY_SYMPTOM] = "symptom",
    [CAUSE_BY_CURES] = "cures",
    [CAUSE_BY_OUTLINE] = "outline",
};

static bool read_basis(void *member, const json_t *value) {
    *(enum cause_basis *)member = CAUSE_OPEN;
    for (size_t i = 0; i < G_N_ELEMENTS(basis_names); i++) {
        if (g_strcmp0(json_string_value(value), basis_names[i]) == 0)
            *(enum cause_basis *)member = i;
    }
    return !value || json_is_string(value);
}

static json_t *write_basis(const void *member) {
    return json_string(basis_names[*(const enum cause_basis *)member]);
}

const struct field_type cause_basis_field = {read_basis, write_basis, NULL};

static bool read_branches(void *member, const json_t *value) {
    GArray *branches = *(GArray **)member = g_array_new(false, false, sizeof(struct branch));
    for (size_t i = 0; i < json_array_size(value); i++) {
        const struct branch branch = branch_numbered(json_integer_value(json_array_get(value, i)));
        g_array_append_val(branches, branch);
    }
    return !value || json_is_array(value);
}

static json_t *write_branches(const void *member) {
    const GArray *branches = *(GArray *const *)member;
    json_t *array = json_array();
    for (unsigned i = 0; i < branches->len; i++) {
        const uint64_t number = branch_number(g_array_index(branches, struct branch, i));
        json_array_append_new(array, json_integer((json_int_t)number));
    }
    return array;
}

static void clear_branches(void *member) {
    g_clear_pointer((GArray **)member, g_array_unref);
}

static const struct field_type branches_field = {read_branches, write_branches, clear_branches};

#define FIELD(member, type)                                                                        \
    { #member, offsetof(struct diagnosis, member), &type##_field, FIELD_SPARSE }

static const struct field fields[] = {
    FIELD(build, text),   FIELD(digest, text),       FIELD(verdict, text),   FIELD(symptom, text),
    FIELD(side, text),    FIELD(basis, cause_basis), FIELD(cures, branches), FIELD(marks, branches),
    FIELD(outline, text), FIELD(needs, names),       FIELD(features, names), {0},
};

// It can be made again, so a damaged one counts as none.
static bool read_diagnosis(void *member, const json_t *value) {
    const struct diagnosis *read = member;
    if (fields_read(fields, member, value) || (*read->symptom && !*read->digest) ||
        (read->basis == CAUSE_BY_CURES && !read->cures->len))
        fields_read(fields, member, NULL);
    return true;
}

static json_t *write_diagnosis(const void *member) {
    return *((const struct diagnosis *)member)->build ? fields_write(fields, member, json_object())
                                                      : json_null();
}

static void clear_diagnosis(void *member) {
    fields_clear(fields, member);
}

const struct field_type diagnosis_field = {read_diagnosis, write_diagnosis, clear_diagnosis};

void diagnosis_copy(struct diagnosis *diagnosis, const struct diagnosis *from) {
    if (from)
        fields_copy(fields, diagnosis, from);
    else
        fields_read(fields, diagnosis, NULL);
}

void diagnosis_clear(struct diagnosis *diagnosis) {
    fields_clear(fields, diagnosis);
}

bool diagnosis_is_current(const struct diagnosis *diagnosis) {
    return g_str_equal(diagnosis->build, build_with_plugins());
}
