// Reads and writes a struct as a JSON object, from a table of its members.
#pragma once

#include "support/files.h"

#include <stddef.h>

struct field_type {
    // Fills a cleared member, with its default where `value` is NULL or wrong. False if wrong.
    bool (*read)(void *member, const json_t *value);
    json_t *(*write)(const void *member);
    void (*clear)(void *member); // May be NULL.
};

extern const struct field_type text_field;   // char *, never NULL.
extern const struct field_type number_field; // json_int_t.
extern const struct field_type flag_field;   // bool.
extern const struct field_type names_field;  // GPtrArray *, as in support/names.h.

// A text that is written as null when it is empty.
extern const struct field_type nullable_text_field;

enum field_presence {
    FIELD_USUAL,    // Always written; may be missing when read.
    FIELD_REQUIRED, // Always written and read.
    FIELD_SPARSE,   // Left out while it is empty, 0 or false.
};

// A table of these ends with one that has no key.
struct field {
    const char *key;
    size_t offset;
    const struct field_type *type;
    enum field_presence presence;
};

// Reads every member that the table lists into `record`, which must be zeroed or already filled. A
// NULL `object` gives the defaults. Returns the first key that is wrong or missing, or NULL.
const char *fields_read(const struct field *fields, void *record, const json_t *object);

// Adds the members to `object`, and returns it.
json_t *fields_write(const struct field *fields, const void *record, json_t *object);

void fields_copy(const struct field *fields, void *record, const void *from);
void fields_clear(const struct field *fields, void *record);

// Replaces a text member with a copy of `text`, which may be NULL or a part of it.
void set_text(char **member, const char *text);
