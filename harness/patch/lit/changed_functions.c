#include "harness/patch/lit/changed_functions.h"

#include "harness/patch/lit/outline.h"

#include <string.h>

// A test's text, shared out among its functions.
struct shares {
    outline *module;
    GHashTable *by_function; // A definition's symbol to a GString.
    GString *rest;
};

static GString *share_of(struct shares *shares, const struct entity *owner) {
    if (!owner || owner->kind != ENTITY_DEFINITION || !owner->symbol)
        return shares->rest;
    GString *share = g_hash_table_lookup(shares->by_function, owner->symbol);
    if (!share)
        g_hash_table_insert(shares->by_function, owner->symbol, share = g_string_new(NULL));
    return share;
}

// The function that a pattern such as `define i32 @f(` or `_f:` names, or NULL.
static const struct entity *labelled_function(const outline *module, const char *pattern) {
    const char *end = pattern + strlen(pattern), *at = strrchr(pattern, '@');
    struct token token = {.end = at ? at : pattern};
    if (!next_token(&token, end))
        return NULL;
    if (token.kind != TOKEN_LABEL)
        return outline_resolve(module, token);
    g_autofree char *symbol = token_symbol(token);
    symbol[0] = '@';
    if (outline_find(module, symbol) || symbol[1] != '_')
        return outline_find(module, symbol);
    symbol[1] = '@';
    return outline_find(module, symbol + 1);
}

// The colon of a comment such as `; X64-NEXT: ...`, or NULL for prose.
static const char *directive_colon(const char *comment) {
    const char *word = comment + strspn(comment, "; \t"), *at = word;
    while (g_ascii_isalnum(*at) || *at == '-' || *at == '_')
        at++;
    bool is_prose = at == word || *at != ':' || g_str_has_prefix(word, "NOTE:") ||
                    g_str_has_prefix(word, "TODO:") || g_str_has_prefix(word, "FIXME:");
    return is_prose ? NULL : at;
}

// CHECK lines between entities belong to the function that their label names. Without one, they
// belong to what follows, unless they adjoin what precedes and a blank line ends them.
static void share_comments(struct shares *shares, const struct entity *before,
                           const struct entity *after) {
    const char *start = before ? before->end : shares->module->text;
    const char *end = after ? after->start : start + strlen(start);
    const char *blank = g_strstr_len(start, end - start, "\n\n");
    const char *adjoining_end = !before ? start : blank ? blank : after ? start : end;
    const struct entity *labelled = NULL;
    FOR_EACH_TOKEN(token, start, end) {
        g_autofree char *comment = g_strchomp(g_strndup(token.start, token.end - token.start));
        const char *colon = directive_colon(comment);
        if (!colon)
            continue;
        if (strstr(comment, "-LABEL:") || strstr(colon, "define "))
            labelled = labelled_function(shares->module, colon + 1);
        const struct entity *owner = strstr(comment, "RUN:")       ? NULL
                                     : labelled                    ? labelled
                                     : token.start < adjoining_end ? before
                                                                   : after;
        g_string_append_printf(share_of(shares, owner), "%s\n", comment);
    }
}

static void string_free(void *string) {
    g_string_free(string, true);
}

static struct shares shares_of(const char *text) {
    struct shares shares = {outline_new(text),
                            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, string_free),
                            g_string_new(NULL)};
    const struct entity *before = NULL;
    for (unsigned i = 0; i < shares.module->entities->len; i++) {
        const struct entity *entity = shares.module->entities->pdata[i];
        share_comments(&shares, before, entity);
        g_string_append_len(share_of(&shares, entity), entity->start, entity->end - entity->start);
        before = entity;
    }
    share_comments(&shares, before, NULL);
    return shares;
}

static void shares_clear(struct shares *shares) {
    g_hash_table_unref(shares->by_function);
    string_free(shares->rest);
    outline_free(shares->module);
}

GStrv changed_functions(const char *old_text, const char *new_text) {
    struct shares old = shares_of(old_text), new = shares_of(new_text);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (unsigned i = 0; i < new.module->entities->len; i++) {
        const struct entity *entity = new.module->entities->pdata[i];
        if (entity->kind != ENTITY_DEFINITION || !entity->symbol)
            continue;
        const GString *was = g_hash_table_lookup(old.by_function, entity->symbol);
        if (!was || !g_string_equal(was, share_of(&new, entity)))
            g_strv_builder_add(names, entity->symbol + 1);
    }
    GStrv changed = g_strv_builder_end(names);
    if (!*changed && !g_string_equal(old.rest, new.rest))
        g_clear_pointer(&changed, g_strfreev);
    shares_clear(&old);
    shares_clear(&new);
    return changed;
}
