#include "harness/patch/change/names.h"

#include "harness/patch/change/text.h"
#include "ir/libllvm/demangle.h"

#include <string.h>

enum { SHORTEST_QUOTED = 4, LONGEST_QUOTED = 60 };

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
