#include "harness/triage/entry.h"

#include "harness/triage/directives.h"
#include "harness/triage/identity.h"

const char *entry_text(const json_t *entry, const char *field) {
    const char *text = json_string_value(json_object_get(entry, field));
    return text ? text : "";
}

json_int_t entry_number(const json_t *entry, const char *field) {
    return json_integer_value(json_object_get(entry, field));
}

bool entry_flag(const json_t *entry, const char *field) {
    return json_is_true(json_object_get(entry, field));
}

void entry_set_text(json_t *entry, const char *field, const char *text) {
    json_object_set_new(entry, field, json_text(text, -1));
}

void entry_increment(json_t *entry, const char *field) {
    json_object_set_new(entry, field, json_integer(entry_number(entry, field) + 1));
}

json_t *set_from_names(GStrv names) {
    json_t *set = json_array();
    for (; names && *names; names++)
        json_array_append_new(set, json_text(*names, -1));
    return set;
}

bool set_contains(const json_t *set, const json_t *item) {
    for (size_t i = 0; i < json_array_size(set); i++) {
        if (json_equal(json_array_get(set, i), item))
            return true;
    }
    return false;
}

bool set_contains_name(const json_t *set, const char *name) {
    g_autoptr(json_t) item = json_string(name);
    return set_contains(set, item);
}

unsigned set_count_outside(const json_t *set, const json_t *other) {
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(set); i++)
        count += !set_contains(other, json_array_get(set, i));
    return count;
}

static void add_item(json_t *entry, const char *field, json_t *item) {
    if (!json_is_array(json_object_get(entry, field)))
        json_object_set_new(entry, field, json_array());
    json_t *set = json_object_get(entry, field);
    if (!set_contains(set, item))
        json_array_append(set, item);
}

void entry_add_name(json_t *entry, const char *field, const char *name) {
    g_autoptr(json_t) item = json_text(name, -1);
    add_item(entry, field, item);
}

void entry_add_all(json_t *entry, const char *field, const json_t *items) {
    for (size_t i = 0; i < json_array_size(items); i++)
        add_item(entry, field, json_array_get(items, i));
}

json_t *entry_describe(GBytes *source, const check_result *result) {
    json_t *entry = json_object();
    g_autofree char *signature = signature_of(source, result);
    g_autofree char *reason = one_line(result->reason);
    g_autofree char *config = config_format(&result->config);
    entry_set_text(entry, "verdict", verdict_name(result->verdict));
    entry_set_text(entry, "signature", signature);
    entry_set_text(entry, "reason", reason);
    entry_set_text(entry, "config", config);
    json_object_set_new(entry, "instructions", json_integer(result->instructions));

    struct feature_sets sets = feature_sets_of(source, result);
    json_object_set_new(entry, "features", set_from_names(sets.all));
    json_object_set_new(entry, "telling", set_from_names(sets.telling));
    feature_sets_clear(&sets);

    json_object_set_new(entry, "families", json_array());
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (result->families & FAMILY_BIT(family))
            entry_add_name(entry, "families", family_name(family));
    }
    return entry;
}

json_int_t entry_count(const json_t *entry) {
    json_int_t total = 0;
    const char *origin;
    json_t *count;
    json_object_foreach(json_object_get(entry, "counts"), origin, count) {
        total += json_integer_value(count);
    }
    return total;
}

static json_t *counts_of(json_t *entry) {
    if (!json_is_object(json_object_get(entry, "counts")))
        json_object_set_new(entry, "counts", json_object());
    return json_object_get(entry, "counts");
}

void entry_count_one(json_t *entry, const char *origin) {
    entry_increment(counts_of(entry), origin);
}

bool entry_answers_to(const json_t *entry, const char *id) {
    return g_str_equal(entry_text(entry, "id"), id) ||
           set_contains_name(json_object_get(entry, "aliases"), id);
}

json_t *entry_with_id(const json_t *entries, const char *id) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (entry_answers_to(json_array_get(entries, i), id))
            return json_array_get(entries, i);
    }
    return NULL;
}

void entry_add_alias(json_t *entry, const char *id) {
    if (id && *id && !entry_answers_to(entry, id))
        entry_add_name(entry, "aliases", id);
}

void entry_join(json_t *entry, const json_t *other, enum joining joining) {
    json_t *counts = counts_of(entry);
    const char *origin;
    json_t *count;
    json_object_foreach(json_object_get(other, "counts"), origin, count) {
        json_int_t ours = entry_number(counts, origin), theirs = json_integer_value(count);
        json_int_t joined = joining == JOIN_SAME_FINDINGS ? MAX(ours, theirs) : ours + theirs;
        json_object_set_new(counts, origin, json_integer(joined));
    }

    const json_t *aliases = json_object_get(other, "aliases");
    for (size_t i = 0; i < json_array_size(aliases); i++)
        entry_add_alias(entry, json_string_value(json_array_get(aliases, i)));
    entry_add_all(entry, "llvm", json_object_get(other, "llvm"));

    json_int_t ours = entry_number(entry, "first_seen"), theirs = entry_number(other, "first_seen");
    if (theirs && (!ours || theirs < ours))
        json_object_set_new(entry, "first_seen", json_integer(theirs));
}
