#include "harness/patch/lit/fragment.h"

#include "support/words.h"

#include <string.h>

enum { LONGEST_NAME = 56 };

struct fitting {
    const outline *original, *test;
    GHashTable *renaming;
    GHashTable *by_contents; // The test's attribute groups and metadata nodes.
    bool *is_shared;         // For each of the original's entities: the test has it already.
    unsigned next_number[UCHAR_MAX + 1]; // For each sigil.
};

// The tokens after an entity's name; NULL if what they mean depends on the module.
static char *contents(const outline *module, const struct entity *entity) {
    g_autoptr(GString) text = g_string_new_len(entity->symbol, 1);
    FOR_EACH_TOKEN(token, entity->name.end, entity->end) {
        if (outline_resolve(module, token) || token_is(token, "distinct"))
            return NULL;
        if (token.kind != TOKEN_COMMENT)
            g_string_append_printf(text, " %.*s", (int)(token.end - token.start), token.start);
    }
    return g_strdup(text->str);
}

// A declaration's types, without the attributes that each LLVM spells in its own way.
static char *signature(const struct entity *function) {
    GString *text = g_string_new(NULL);
    FOR_EACH_TOKEN(token, function->start, function->end) {
        g_autofree char *word = g_strndup(token.start, token.end - token.start);
        bool is_integer = *word == 'i' && g_ascii_isdigit(word[1]);
        bool is_length = token_is(token_after(token, function->end), "x");
        if (is_integer || is_length ||
            word_is_among(word, "void ptr half bfloat float double *fp80 *fp128 token ... < {"))
            g_string_append_printf(text, "%s ", word);
    }
    return g_string_free(text, false);
}

static bool can_share(const struct fitting *fitting, const struct entity *ours,
                      const struct entity *theirs) {
    if (ours->kind != theirs->kind || ours->kind == ENTITY_DEFINITION)
        return false;
    if (g_str_has_prefix(ours->symbol, "@llvm.") || ours->kind == ENTITY_METADATA)
        return true;
    bool is_function = ours->kind == ENTITY_DECLARATION;
    g_autofree char *one = is_function ? signature(ours) : contents(fitting->original, ours);
    g_autofree char *other = is_function ? signature(theirs) : contents(fitting->test, theirs);
    return one && g_strcmp0(one, other) == 0;
}

static char *identifier(const char *words) {
    GString *name = g_string_new(NULL);
    for (const char *at = words; *at && name->len < LONGEST_NAME; at++) {
        if (name->len ? !g_ascii_isalnum(*at) : !g_ascii_isalpha(*at))
            continue;
        if (name->len && !g_ascii_isalnum(at[-1]))
            g_string_append_c(name, '_');
        g_string_append_c(name, g_ascii_tolower(*at));
    }
    return g_string_free(name->len ? name : g_string_append(name, "unnamed"), false);
}

// The name is not even part of another, because FileCheck looks for labels as substrings.
static const char *rename_freshly(struct fitting *fitting, const char *symbol, const char *stem) {
    char *name = g_strdup_printf("%c%s", *symbol, stem);
    g_autoptr(GList) given = g_hash_table_get_values(fitting->renaming);
    for (unsigned i = 2;
         strstr(fitting->test->text, name + 1) || outline_find(fitting->original, name) ||
         g_list_find_custom(given, name, (GCompareFunc)strcmp);
         i++) {
        g_free(name);
        name = g_strdup_printf("%c%s_%u", *symbol, stem, i);
    }
    g_hash_table_insert(fitting->renaming, g_strdup(symbol), name);
    return name;
}

static void renumber(struct fitting *fitting, const struct entity *entity) {
    g_autofree char *text = contents(fitting->original, entity);
    const char *same = text ? g_hash_table_lookup(fitting->by_contents, text) : NULL;
    fitting->is_shared[entity->index] = same;
    guchar sigil = *entity->symbol;
    g_hash_table_insert(fitting->renaming, g_strdup(entity->symbol),
                        same ? g_strdup(same)
                             : g_strdup_printf("%c%u", sigil, fitting->next_number[sigil]++));
}

static bool is_known_by_number(const struct entity *entity) {
    return (entity->kind == ENTITY_ATTRIBUTES || entity->kind == ENTITY_METADATA) &&
           entity->symbol && symbol_is_numbered(entity->symbol);
}

// A test may use an attribute group that it never defines, so uses count too.
static void note_numbers(struct fitting *fitting) {
    for (unsigned i = 0; i < fitting->test->entities->len; i++) {
        const struct entity *entity = fitting->test->entities->pdata[i];
        char *text = is_known_by_number(entity) ? contents(fitting->test, entity) : NULL;
        if (text)
            g_hash_table_insert(fitting->by_contents, text, g_strdup(entity->symbol));
        FOR_EACH_TOKEN(token, entity->start, entity->end) {
            unsigned *next = &fitting->next_number[(guchar)*token.start];
            if (token.kind == TOKEN_SYMBOL)
                *next = MAX(*next, !g_ascii_isdigit(token.start[1])
                                       ? 0
                                       : g_ascii_strtoull(token.start + 1, NULL, 10) + 1);
        }
    }
}

static void fit_name(struct fitting *fitting, const struct entity *entity, const char *function) {
    const struct entity *theirs = outline_find(fitting->test, entity->symbol);
    // Every compile unit has to be listed, and a second list adds to the first.
    if (g_str_equal(entity->symbol, "!llvm.dbg.cu"))
        return;
    if (theirs && can_share(fitting, entity, theirs)) {
        fitting->is_shared[entity->index] = true;
    } else if (theirs || entity->kind == ENTITY_DEFINITION || symbol_is_numbered(entity->symbol)) {
        g_autofree char *old = identifier(entity->symbol);
        g_autofree char *stem = entity->kind == ENTITY_DEFINITION
                                    ? g_strdup_printf("%s_%s_helper", old, function + 1)
                                    : g_strdup(old);
        rename_freshly(fitting, entity->symbol, stem);
    }
}

static const struct entity *main_function(const outline *module, const char *name) {
    g_autofree char *symbol = g_strconcat("@", name ? name : "main", NULL);
    const struct entity *named = outline_find(module, symbol);
    if (named && named->kind == ENTITY_DEFINITION)
        return named;
    for (unsigned i = 0; i < module->entities->len; i++) {
        const struct entity *entity = module->entities->pdata[i];
        if (entity->kind == ENTITY_DEFINITION && entity->symbol)
            return entity;
    }
    return NULL;
}

// A bare `comdat` means the one that has the object's name.
static void follow_comdats(struct fitting *fitting) {
    for (unsigned i = 0; i < fitting->original->entities->len; i++) {
        const struct entity *entity = fitting->original->entities->pdata[i];
        if (entity->kind != ENTITY_COMDAT || !entity->symbol)
            continue;
        g_autofree char *object = g_strconcat("@", entity->symbol + 1, NULL);
        const char *renamed = g_hash_table_lookup(fitting->renaming, object);
        if (!renamed)
            continue;
        fitting->is_shared[i] = false;
        g_hash_table_insert(fitting->renaming, g_strdup(entity->symbol),
                            g_strconcat("$", renamed + 1, NULL));
    }
}

// Attribute groups and metadata are needed only if something that is added refers to them.
static bool *needed_entities(const struct fitting *fitting) {
    bool *needed = g_new0(bool, fitting->original->entities->len + 1);
    for (unsigned i = 0; i < fitting->original->entities->len; i++) {
        const struct entity *entity = fitting->original->entities->pdata[i];
        needed[i] = entity->symbol && !is_known_by_number(entity) && !fitting->is_shared[i];
    }
    // What a shared entity refers to is the test's own affair, so it gets an empty range here.
    g_autoptr(outline) added = outline_new(fitting->original->text);
    for (unsigned i = 0; i < added->entities->len; i++) {
        struct entity *entity = added->entities->pdata[i];
        if (fitting->is_shared[i])
            entity->end = entity->start;
    }
    mark_referenced(added, needed);
    return needed;
}

static outline *added_module(struct fitting *fitting) {
    const outline *original = fitting->original;
    g_autofree bool *needed = needed_entities(fitting);
    for (unsigned i = 0; i < original->entities->len; i++)
        if (needed[i] && is_known_by_number(original->entities->pdata[i]))
            renumber(fitting, original->entities->pdata[i]);

    // A blockaddress refers to a block from outside its function.
    bool names_values = !strstr(original->text, "blockaddress");
    g_autoptr(GString) text = g_string_new(NULL);
    enum entity_kind last = ENTITY_OTHER;
    for (unsigned i = 0; i < original->entities->len; i++) {
        const struct entity *entity = original->entities->pdata[i];
        if (!needed[i] || fitting->is_shared[i])
            continue;
        if (text->len && (entity->kind != last || last == ENTITY_DEFINITION))
            g_string_append_c(text, '\n');
        last = entity->kind;
        g_autofree char *part = last == ENTITY_DEFINITION && names_values
                                    ? with_named_values(original, entity)
                                    : g_strndup(entity->start, entity->end - entity->start);
        append_renamed(text, part, part + strlen(part), fitting->renaming);
        g_string_append_c(text, '\n');
    }
    return outline_new(text->str);
}

struct fragment fragment_for(const outline *original, const outline *test, const char *function,
                             const char *title) {
    g_autoptr(GHashTable) by_contents = renaming_new();
    g_autofree bool *is_shared = g_new0(bool, original->entities->len + 1);
    struct fitting fitting = {original, test, renaming_new(), by_contents, is_shared, {0}};
    note_numbers(&fitting);

    const struct entity *subject = main_function(original, function);
    g_autofree char *stem = identifier(title ? title : "regression");
    const char *name = subject ? rename_freshly(&fitting, subject->symbol, stem) : NULL;
    for (unsigned i = 0; i < original->entities->len; i++) {
        const struct entity *entity = original->entities->pdata[i];
        if (entity->symbol && entity != subject && !is_known_by_number(entity))
            fit_name(&fitting, entity, name ? name : "@");
    }
    follow_comdats(&fitting);
    return (struct fragment){added_module(&fitting), fitting.renaming, g_strdup(name)};
}

void fragment_clear(struct fragment *fragment) {
    outline_free(fragment->module);
    g_hash_table_unref(fragment->renaming);
    g_free(fragment->function);
}
