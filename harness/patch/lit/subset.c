#include "harness/patch/lit/subset.h"

#include "harness/patch/lit/outline.h"
#include "ir/case/directives.h"

#include <string.h>

static bool *unwanted_entities(const outline *module, GStrv functions) {
    unsigned count = module->entities->len;
    g_autofree bool *needed = g_new0(bool, count + 1);
    for (GStrv name = functions; *name; name++) {
        g_autofree char *symbol = g_strconcat("@", *name, NULL);
        const struct entity *function = outline_find(module, symbol);
        if (function)
            needed[function->index] = true;
    }
    for (unsigned i = 0; i < count; i++) {
        const struct entity *entity = module->entities->pdata[i];
        needed[i] |= entity->kind != ENTITY_DEFINITION && entity->kind != ENTITY_GLOBAL;
    }
    mark_referenced(module, needed);

    bool *unwanted = g_new0(bool, count + 1);
    for (unsigned i = 0; i < count; i++) {
        const struct entity *entity = module->entities->pdata[i];
        unwanted[i] = entity->kind == ENTITY_DEFINITION && !needed[i];
    }
    mark_referring(module, unwanted);
    return unwanted;
}

static void append_line_ends(GString *text, const char *from, const char *to) {
    for (; from < to; from++)
        if (*from == '\n' || *from == '\r')
            g_string_append_c(text, *from);
}

static void append_remains(GString *text, const struct entity *entity) {
    const char *done = entity->start;
    FOR_EACH_TOKEN(token, entity->start, entity->end) {
        if (*token.start != ';' || !g_strstr_len(token.start, token.end - token.start, "RUN:"))
            continue;
        append_line_ends(text, done, token.start);
        g_string_append_len(text, token.start, token.end - token.start);
        done = token.end;
    }
    append_line_ends(text, done, entity->end);
}

GBytes *test_with_only(GBytes *text, GStrv functions) {
    if (!functions || source_is_bitcode(text))
        return g_bytes_ref(text);
    g_autofree char *whole = source_text(text);
    g_autoptr(outline) module = outline_new(whole);
    g_autofree bool *unwanted = unwanted_entities(module, functions);
    GString *kept = g_string_new(NULL);
    const char *done = module->text;
    for (unsigned i = 0; i < module->entities->len; i++) {
        const struct entity *entity = module->entities->pdata[i];
        if (!unwanted[i])
            continue;
        g_string_append_len(kept, done, entity->start - done);
        append_remains(kept, entity);
        done = entity->end;
    }
    return g_string_free_to_bytes(g_string_append(kept, done));
}
