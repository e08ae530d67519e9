#include "harness/patch/lit/renaming.h"

#include "support/words.h"

#include <string.h>

GHashTable *renaming_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static char *symbol_or_null(struct token token) {
    return token.kind == TOKEN_SYMBOL || token.kind == TOKEN_LABEL ? token_symbol(token) : NULL;
}

void append_renamed(GString *text, const char *start, const char *end, GHashTable *renaming) {
    const char *done = start;
    FOR_EACH_TOKEN(token, start, end) {
        if (token.kind == TOKEN_COMMENT)
            continue;
        // What lies between tokens is a blank, or line ends and an indent.
        g_autofree char *gap = g_strndup(done, token.start - done);
        const char *last_line = strrchr(gap, '\n');
        g_string_append(text, strstr(gap, "\n\n") ? "\n" : "");
        g_string_append(text, last_line ? last_line : *gap ? " " : "");
        done = token.end;

        g_autofree char *symbol = symbol_or_null(token);
        const char *renamed = symbol ? g_hash_table_lookup(renaming, symbol) : NULL;
        if (!renamed)
            g_string_append_len(text, token.start, token.end - token.start);
        else if (token.kind == TOKEN_LABEL)
            g_string_append_printf(text, "%s:", renamed + 1);
        else
            g_string_append(text, renamed);
    }
}

// `taken` maps each name in use to the last number that was tried after it.
static char *fresh_name(GHashTable *taken, const char *stem) {
    g_autofree char *plain = g_strconcat("%", stem, NULL);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(taken, plain));
    char *name = g_strdup(plain);
    while (g_hash_table_contains(taken, name)) {
        g_free(name);
        name = g_strdup_printf("%s%u", plain, ++number);
    }
    g_hash_table_insert(taken, g_strdup(name), NULL);
    g_hash_table_insert(taken, g_steal_pointer(&plain), GUINT_TO_POINTER(number));
    return name;
}

// What to call the value or block that a token defines; NULL where it defines none.
static char *stem_for(struct token token, const struct entity *function, const char *body) {
    if (token.start < body)
        return g_strdup_printf("arg%.*s", (int)(token.end - token.start - 1), token.start + 1);
    if (token.kind == TOKEN_LABEL)
        return g_strdup("bb");
    struct token next = token_after(token, function->end);
    if (!token_is(next, "="))
        return NULL;
    next = token_after(next, function->end);
    g_autofree char *opcode = g_strndup(next.start, next.end - next.start);
    return g_strdup(word_is_among(opcode, "*tail")         ? "call"
                    : word_is_among(opcode, "*cmp")        ? "cmp"
                    : word_is_among(opcode, "*elementptr") ? "gep"
                                                           : opcode);
}

char *with_named_values(const outline *module, const struct entity *function) {
    const char *body = body_start(function);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) renaming = renaming_new();
    bool is_safe = true;
    FOR_EACH_TOKEN(token, function->start, function->end) {
        char *symbol = symbol_or_null(token);
        if (!symbol)
            continue;
        // A numbered type looks just like a numbered value.
        is_safe &= *symbol != '%' || !symbol_is_numbered(symbol) || !outline_find(module, symbol);
        g_hash_table_insert(taken, symbol, NULL);
    }
    FOR_EACH_TOKEN(token, function->start, function->end) {
        g_autofree char *symbol = symbol_or_null(token);
        if (!symbol || *symbol != '%' || !symbol_is_numbered(symbol))
            continue;
        g_autofree char *stem = stem_for(token, function, body);
        if (stem)
            g_hash_table_insert(renaming, g_steal_pointer(&symbol), fresh_name(taken, stem));
    }
    // Only a phi can refer to the entry block, which is the one block that may lack a label.
    const char *entry = NULL;
    FOR_EACH_TOKEN(token, body, function->end) {
        g_autofree char *symbol = symbol_or_null(token);
        if (!symbol || *symbol != '%' || !symbol_is_numbered(symbol) ||
            g_hash_table_contains(renaming, symbol))
            continue;
        is_safe &= !entry && token_is(token_after(token, function->end), "]");
        entry = fresh_name(taken, "entry");
        g_hash_table_insert(renaming, g_steal_pointer(&symbol), (char *)entry);
    }
    if (!is_safe)
        return g_strndup(function->start, function->end - function->start);
    GString *text = g_string_new(NULL);
    append_renamed(text, function->start, body, renaming);
    if (entry)
        g_string_append_printf(text, "\n%s:", entry + 1);
    append_renamed(text, body, function->end, renaming);
    return g_string_free(text, false);
}
