#include "harness/triage/violation/excess.h"

#include "harness/triage/violation/operations.h"
#include "ir/case/directives.h"

#include <string.h>

enum { MOST_TRIES = 48, SPARE_INPUTS = 5000 };

// The first group is the name.
static const char promise_pattern[] =
    "(?| (nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds"
    "|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc|tail"
    "|noundef|nonnull|noalias|nocapture|returned|readnone|readonly|writeonly|writable"
    "|nounwind|willreturn|noreturn|norecurse|nofree|nosync|mustprogress|speculatable)(?=[ ,)])"
    "| (range|nofpclass|dereferenceable(?:_or_null)?|memory|captures|initializes)"
    "\\((?:[^()]|\\([^()]*\\))*\\)"
    "|,? (align) \\d+"
    "|, (![a-z][\\w.]*) !\\d+)";

struct promise {
    char *name;
    unsigned start, end;
};

struct hunt {
    GBytes *source;
    GStrv lines; // Of the output.
    GRegex *regex;
    struct check_options options;
    unsigned tries;
};

static void promise_clear(void *promise) {
    g_free(((struct promise *)promise)->name);
}

static GArray *promises_in(const struct hunt *hunt, const char *text) {
    GArray *promises = g_array_new(false, false, sizeof(struct promise));
    g_array_set_clear_func(promises, promise_clear);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(hunt->regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        const struct promise promise = {g_match_info_fetch(match, 1), start, end};
        g_array_append_val(promises, promise);
    }
    return promises;
}

static enum verdict verdict_with(struct hunt *hunt, GStrv line, char *replacement) {
    char *original = *line;
    *line = replacement;
    g_autofree char *text = g_strjoinv("\n", hunt->lines);
    *line = original;
    g_autoptr(GBytes) target = g_bytes_new(text, strlen(text));
    g_autoptr(check_result) result = check_source("output", target, &hunt->options);
    hunt->tries++;
    return result->verdict;
}

static bool is_attribute_group(const char *line) {
    return g_str_has_prefix(line, "attributes #");
}

static bool refines_without(struct hunt *hunt, GStrv line, const struct promise *promises,
                            unsigned count) {
    g_autoptr(GString) rest = g_string_new(*line);
    for (unsigned i = count; i-- > 0;)
        g_string_erase(rest, promises[i].start, promises[i].end - promises[i].start);
    if (is_attribute_group(*line)) // It may not be empty.
        g_string_replace(rest, "{ }", "{ \"none\" }", 1);
    return hunt->tries < MOST_TRIES && verdict_with(hunt, line, rest->str) == VERDICT_AGREE;
}

static bool source_has(const struct hunt *hunt, const char *name) {
    g_autofree char *text = source_text(hunt->source);
    g_autoptr(GArray) promises = promises_in(hunt, text);
    for (unsigned i = 0; i < promises->len; i++) {
        if (g_str_equal(g_array_index(promises, struct promise, i).name, name))
            return true;
    }
    return false;
}

static excess *excess_new(const struct hunt *hunt, const char *line, const struct promise *promises,
                          unsigned count) {
    GString *name = g_string_new(NULL);
    bool is_new = true;
    for (unsigned i = 0; i < count; i++) {
        g_string_append_printf(name, "%s%s", i ? " " : "", promises[i].name);
        is_new &= !source_has(hunt, promises[i].name);
    }
    char *holder = *line == ' ' ? printed_operation(line) : NULL;
    excess *found = g_new(excess, 1);
    *found = (excess){g_string_free(name, false),
                      holder ? holder : g_strdup("a function"),
                      g_strdup(line),
                      promises[0].start,
                      promises[count - 1].end,
                      is_new};
    return found;
}

// Each promise alone, and then all together: `inbounds nuw` may be wrong twice over.
static excess *search_line(struct hunt *hunt, GStrv line) {
    const bool may_promise = **line == ' ' || g_str_has_prefix(*line, "define ") ||
                             is_attribute_group(*line) ||
                             (g_str_has_prefix(*line, "declare ") && !strstr(*line, "@llvm."));
    g_autoptr(GArray) array = promises_in(hunt, may_promise ? *line : "");
    const struct promise *promises = (const struct promise *)array->data;
    for (unsigned i = 0; i < array->len; i++) {
        if (refines_without(hunt, line, &promises[i], 1))
            return excess_new(hunt, *line, &promises[i], 1);
    }
    return array->len > 1 && refines_without(hunt, line, promises, array->len)
               ? excess_new(hunt, *line, promises, array->len)
               : NULL;
}

// Metadata and attribute groups are numbered anew when an instruction is printed alone.
static bool is_origin(const char *line, const char *origin) {
    return origin && strncmp(line + strspn(line, " "), origin, strcspn(origin, "!#")) == 0;
}

excess *find_excess(GBytes *source, const check_result *result) {
    if (!result->optimized)
        return NULL;
    g_autofree char *text = source_text(result->optimized);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GRegex) regex = g_regex_new(promise_pattern, G_REGEX_RAW, 0, NULL);
    struct hunt hunt = {source, lines, regex, check_defaults(), 0};
    hunt.options.before = source;
    hunt.options.inputs = MIN(hunt.options.inputs, 4 * result->refinement.inputs + SPARE_INPUTS);
    if (!*lines || verdict_with(&hunt, lines, *lines) != VERDICT_WRONG_CODE)
        return NULL;

    excess *found = NULL;
    for (int at_origin = 1; at_origin >= 0; at_origin--) {
        for (GStrv line = lines; *line && !found; line++) {
            if (is_origin(*line, result->example->origin) == at_origin)
                found = search_line(&hunt, line);
        }
    }
    return found;
}

void excess_free(excess *found) {
    g_free(found->name);
    g_free(found->holder);
    g_free(found->line);
    g_free(found);
}
