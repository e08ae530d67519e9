#include "harness/patch/lit/outline.h"

#include <string.h>

static bool starts_entity(struct token token, const char *limit, enum entity_kind *kind) {
    static const struct {
        const char *first, *second; // A first of one character is a sigil.
        enum entity_kind kind;
    } openings[] = {
        {"define", NULL, ENTITY_DEFINITION},
        {"declare", NULL, ENTITY_DECLARATION},
        {"attributes", NULL, ENTITY_ATTRIBUTES},
        {"target", "triple", ENTITY_TARGET},
        {"target", "datalayout", ENTITY_TARGET},
        {"source_filename", NULL, ENTITY_OTHER},
        {"module", "asm", ENTITY_OTHER},
        {"uselistorder", NULL, ENTITY_OTHER},
        {"uselistorder_bb", NULL, ENTITY_OTHER},
        {"^", NULL, ENTITY_OTHER},
        {"@", "=", ENTITY_GLOBAL},
        {"%", "=", ENTITY_TYPE},
        {"$", "=", ENTITY_COMDAT},
        {"!", "=", ENTITY_METADATA},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        const char *first = openings[i].first, *second = openings[i].second;
        if ((first[1] ? token_is(token, first) : *token.start == *first) &&
            (!second || token_is(token_after(token, limit), second))) {
            *kind = openings[i].kind;
            return true;
        }
    }
    return false;
}

static bool is_name_of(const struct entity *entity, struct token token) {
    if (entity->symbol || token.kind != TOKEN_SYMBOL || entity->kind == ENTITY_OTHER)
        return false;
    return *token.start == '@' ||
           (entity->kind != ENTITY_DEFINITION && entity->kind != ENTITY_DECLARATION);
}

static void entity_free(void *entity) {
    g_free(((struct entity *)entity)->symbol);
    g_free(entity);
}

outline *outline_new(const char *text) {
    outline *module = g_new(outline, 1);
    *module = (outline){g_strdup(text), g_ptr_array_new_with_free_func(entity_free),
                        g_hash_table_new(g_str_hash, g_str_equal)};
    const char *limit = module->text + strlen(text);
    struct entity *entity = NULL;
    int depth = 0;
    FOR_EACH_TOKEN(token, module->text, limit) {
        if (token.kind == TOKEN_COMMENT)
            continue;
        // Brackets that do not match spoil no more than one function.
        if (token_is(token, "define"))
            depth = 0;
        enum entity_kind kind;
        if (depth <= 0 && starts_entity(token, limit, &kind)) {
            entity = g_new(struct entity, 1);
            *entity = (struct entity){kind, module->entities->len, .start = token.start};
            g_ptr_array_add(module->entities, entity);
        }
        if (!entity)
            continue;
        entity->end = token.end;
        if (token.kind == TOKEN_PUNCTUATION)
            depth += !!strchr("([{", *token.start) - !!strchr(")]}", *token.start);
        if (is_name_of(entity, token)) {
            entity->name = token;
            entity->symbol = token_symbol(token);
            g_hash_table_insert(module->by_symbol, entity->symbol, entity);
        }
    }
    return module;
}

void outline_free(outline *module) {
    g_hash_table_unref(module->by_symbol);
    g_ptr_array_unref(module->entities);
    g_free(module->text);
    g_free(module);
}

const struct entity *outline_find(const outline *module, const char *symbol) {
    return g_hash_table_lookup(module->by_symbol, symbol);
}

const struct entity *outline_resolve(const outline *module, struct token token) {
    if (token.kind != TOKEN_SYMBOL)
        return NULL;
    g_autofree char *symbol = token_symbol(token);
    return outline_find(module, symbol);
}

static void spread_marks(const outline *module, bool *marks, bool backwards) {
    unsigned count = module->entities->len;
    g_autofree GSList **edges = g_new0(GSList *, count + 1);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++) {
        struct entity *user = module->entities->pdata[i];
        if (marks[i])
            g_ptr_array_add(pending, user);
        FOR_EACH_TOKEN(token, user->start, user->end) {
            const struct entity *used = outline_resolve(module, token);
            if (!used)
                continue;
            unsigned from = backwards ? used->index : i, to = backwards ? i : used->index;
            edges[from] = g_slist_prepend(edges[from], module->entities->pdata[to]);
        }
    }
    for (unsigned i = 0; i < pending->len; i++) {
        const struct entity *from = pending->pdata[i];
        for (GSList *edge = edges[from->index]; edge; edge = edge->next) {
            struct entity *to = edge->data;
            if (!marks[to->index])
                g_ptr_array_add(pending, to);
            marks[to->index] = true;
        }
    }
    for (unsigned i = 0; i < count; i++)
        g_slist_free(edges[i]);
}

void mark_referenced(const outline *module, bool *marks) {
    spread_marks(module, marks, false);
}

void mark_referring(const outline *module, bool *marks) {
    spread_marks(module, marks, true);
}

// Braces before the body belong to types and constants, so it is the last pair.
const char *body_start(const struct entity *function) {
    const char *start = function->end;
    int depth = 0;
    FOR_EACH_TOKEN(token, function->start, function->end) {
        if (token_is(token, "{") && depth++ == 0)
            start = token.end;
        depth -= token_is(token, "}");
    }
    return start;
}
