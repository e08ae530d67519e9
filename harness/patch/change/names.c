#include "harness/patch/change/names.h"

#include "harness/patch/change/text.h"
#include "ir/libllvm/library.h"

#include <dlfcn.h>
#include <string.h>

enum { SHORTEST_QUOTED = 4, LONGEST_QUOTED = 60 };

// Without a return type, template arguments or parameters, which can run to pages.
static char *short_name(const char *symbol) {
    static const char anonymous[] = "(anonymous namespace)::";
    char *(*demangle)(const char *, char *, size_t *, int *) =
        dlsym(llvm_loaded()->handle, "__cxa_demangle");
    g_autofree char *full =
        demangle && g_str_has_prefix(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!full)
        return g_strdup(symbol);
    GString *name = g_string_new(NULL);
    int depth = 0;
    for (const char *at = full; *at; at++) {
        if (g_str_has_prefix(at, anonymous)) {
            at += strlen(anonymous) - 1;
        } else if (depth == 0 && g_str_has_suffix(name->str, "operator")) {
            const size_t length = 1 + strcspn(at + 1, "( ");
            g_string_append_len(name, at, (gssize)length);
            at += length - 1;
        } else if (strchr("<([", *at)) {
            depth++;
        } else if (strchr(">)]", *at)) {
            depth -= depth > 0;
        } else if (depth == 0 && *at == ' ' && at > full && at[-1] == ')') {
            at += strspn(at + 1, "const&");
        } else if (depth == 0 && *at == ' ' && !strstr(full, " for ") && at[1] != '[') {
            g_string_truncate(name, 0);
        } else if (depth == 0) {
            g_string_append_c(name, *at);
        }
    }
    g_string_truncate(name, strlen(g_strchomp(name->str)));
    if (strstr(symbol, ".cold"))
        g_string_append(name, ".cold");
    return g_string_free(name, false);
}

static uint32_t address_in_file(const program *build, const struct node *node) {
    return node->address - program_file_at(build, node->address)->base;
}

uint32_t *find_named_callers(const program *build) {
    const size_t size = (build->function_count + 1) * sizeof(uint32_t);
    uint32_t *callers = memset(g_malloc(size), 0xff, size);
    for (uint32_t i = 0; i < build->function_count; i++) {
        const struct node *caller = node_of(build, i);
        for (uint32_t j = 0; caller->name && j < caller->reference_count; j++) {
            const uint32_t callee =
                program_function_at(build, references_of(build, caller)[j].target);
            // The nearest is likely to be in the same source file.
            if (callee != NO_NODE &&
                (callers[callee] == NO_NODE ||
                 labs((long)i - callee) < labs((long)callers[callee] - callee)))
                callers[callee] = i;
        }
    }
    return callers;
}

char *function_name(const program *build, uint32_t function, const uint32_t *named_callers) {
    const struct node *node = node_of(build, function);
    if (node->name)
        return short_name(node->name);
    uint32_t other = named_callers[function];
    const char *relation = other == NO_NODE ? "after" : "called by";
    for (uint32_t i = function; other == NO_NODE && i-- > 0;)
        other = node_of(build, i)->name && !node_of(build, i)->is_weak ? i : NO_NODE;
    if (other == NO_NODE)
        return g_strdup_printf("a static function at %#x", address_in_file(build, node));
    g_autofree char *name = short_name(node_of(build, other)->name);
    return g_strdup_printf("a static function at %#x, %s %s", address_in_file(build, node),
                           relation, name);
}

char *table_name(const program *build, uint32_t table) {
    const struct node *node = node_of(build, table);
    if (node->name)
        return short_name(node->name);
    const char *text = text_in(node, 0);
    if (!text || strlen(text) < SHORTEST_QUOTED)
        return g_strdup_printf("%u bytes at %#x", node->size, address_in_file(build, node));
    g_autofree char *start = g_strndup(text, LONGEST_QUOTED);
    g_autofree char *escaped = g_strescape(start, NULL);
    return g_strdup_printf("the string \"%s\"", escaped);
}
