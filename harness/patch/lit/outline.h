// The top-level entities of a module's text. The text need not be valid.
#pragma once

#include "harness/patch/lit/tokens.h"

enum entity_kind {
    ENTITY_DEFINITION,
    ENTITY_DECLARATION,
    ENTITY_GLOBAL, // A variable, alias or ifunc.
    ENTITY_TYPE,
    ENTITY_COMDAT,
    ENTITY_ATTRIBUTES,
    ENTITY_METADATA,
    ENTITY_TARGET, // The triple or the data layout.
    ENTITY_OTHER,
};

struct entity {
    enum entity_kind kind;
    unsigned index;
    char *symbol;            // What it defines, as token_symbol gives it; or NULL.
    struct token name;       // Where that stands.
    const char *start, *end; // From its first token to its last that is no comment.
};

typedef struct outline {
    char *text;
    GPtrArray *entities; // In order.
    GHashTable *by_symbol;
} outline;

outline *outline_new(const char *text);
void outline_free(outline *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outline, outline_free)

// NULL if there is none.
const struct entity *outline_find(const outline *module, const char *symbol);

// The entity that a token refers to, or NULL.
const struct entity *outline_resolve(const outline *module, struct token token);

// `marks` has a flag for each entity. Marks whatever the marked ones refer to, directly or not.
void mark_referenced(const outline *module, bool *marks);

// Marks whatever refers to the marked ones, directly or not.
void mark_referring(const outline *module, bool *marks);

// Just after the brace that opens a definition's body.
const char *body_start(const struct entity *function);
