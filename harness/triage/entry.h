// Reading and combining the store's entries, which are JSON objects.
#pragma once

#include "harness/triage/triage.h"
#include "support/files.h"

// Where a field is missing, these give "", 0 and false.
const char *entry_text(const json_t *entry, const char *field);
json_int_t entry_number(const json_t *entry, const char *field);
bool entry_flag(const json_t *entry, const char *field);

void entry_set_text(json_t *entry, const char *field, const char *text);
void entry_increment(json_t *entry, const char *field);

// Sets of names or numbers are arrays.
json_t *set_from_names(GStrv names);
bool set_contains(const json_t *set, const json_t *item);
bool set_contains_name(const json_t *set, const char *name);
unsigned set_count_outside(const json_t *set, const json_t *other);
void entry_add_name(json_t *entry, const char *field, const char *name);
void entry_add_all(json_t *entry, const char *field, const json_t *items);

// The fields that describe a case and its failure: verdict, signature, reason, config, features,
// telling, families and instructions.
json_t *entry_describe(GBytes *source, const check_result *result);

// Findings are counted by the store that saw them, so that merging twice counts them once.
json_int_t entry_count(const json_t *entry);
void entry_count_one(json_t *entry, const char *origin);

// Whether `id` is the entry's id or one of its aliases.
bool entry_answers_to(const json_t *entry, const char *id);
json_t *entry_with_id(const json_t *entries, const char *id); // Borrowed; may be NULL.
void entry_add_alias(json_t *entry, const char *id);

enum joining {
    JOIN_OTHER_FINDINGS, // Counts add up.
    JOIN_SAME_FINDINGS,  // Two records of the same findings: the higher count is the newer.
};

// Takes over the counts, aliases, versions and date of `other`, but not its id.
void entry_join(json_t *entry, const json_t *other, enum joining joining);
