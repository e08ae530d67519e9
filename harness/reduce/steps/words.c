// Drops what is a word or a line in the printed module: flags, metadata, linkage, clauses. The C
// API can remove few of these, and each version of LLVM has others.
#include "harness/reduce/steps/step.h"

#include <string.h>

struct word {
    const char *pattern; // Its first group is what gets replaced.
    const char *replacement;
};

#define NOT_IN_STRING "(?!.* c\")"

static const struct word decorations[] = {
    {"(,? ![a-zA-Z][\\w.]* !\\d+)", ""},
    {"^(![a-zA-Z][\\w.]* = .*)$", ""},
    {"^( +#dbg_\\w+\\(.*\\n)", ""},
    {"(, (?:retainedNodes|retainedTypes|enums|globals|imports): !\\d+)", ""},
    {"^(module asm .*)$", ""},
    {"^(@\\S+ = .*\\balias .*)$", ""},
    {"( (?:dso_local|(?:local_)?unnamed_addr|hidden|protected))\\b", ""},
    {"( (?:internal|private|linkonce|linkonce_odr|weak|weak_odr|common))\\b" NOT_IN_STRING, ""},
    {"(,? comdat(?:\\(\\S+\\))?)(?! any)", ""},
    {"(,? section \"[^\"]*\")", ""},
    {"( thread_local(?:\\(\\w+\\))?)", ""},
    {"( gc \"[^\"]*\")", ""},
    {"( personality ptr \\S+)", ""},
    {"( (?:nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|volatile))(?= )", ""},
    {"( (?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc))(?= )", ""},
    {"( (?:must|no)?tail) call", ""},
    {"( (?:sideeffect|alignstack|unwind))(?=[ a-z]* \")", ""},
    {" (undef)\\b(?!\\.)", "zeroinitializer"},
    {NULL, NULL},
};

// What is left to try where the word itself was needed, or is harmless.
static const struct word alternatives[] = {
    {" (musttail) call", "tail"},
    {" (undef)\\b(?!\\.)", "poison"},
    {"^@\\S+ = (constant) " NOT_IN_STRING, "global"},
    {"(-ni:1)\"", ""},
    {"^[^@].*(, align \\d+)", ""},
    {"^@.*(, align \\d+)", ""},
    {"^define .*( align \\d+) \\{", ""},
    {NULL, NULL},
};

static const struct word clauses[] = {
    {"^( +(?:cleanup|catch .*|filter .*)\\n)", ""},
    {"^ +catch ptr (@\\S+)$", "null"},
    {NULL, NULL},
};

// Last first, as in the other steps.
static int by_falling_offset(const void *left, const void *right) {
    unsigned a = ((const struct site *)left)->index, b = ((const struct site *)right)->index;
    return (a < b) - (a > b);
}

// A site is `length` bytes at offset `index`, and `detail` is its word.
static void collect(edit *work, const struct word *words) {
    for (const struct word *word = words; word->pattern; word++) {
        g_autoptr(GRegex) regex =
            g_regex_new(word->pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, work->text->str, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int start, end;
            g_match_info_fetch_pos(match, 1, &start, &end);
            ADD_SITE(work, .index = start, .length = end - start, .detail = (void *)word);
        }
    }
    g_array_sort(work->sites, by_falling_offset);
}

static void replace_words(edit *work, const struct site *sites, unsigned count) {
    GString *text = g_string_sized_new(work->text->len);
    unsigned copied = 0;
    for (const struct site *site = sites + count; site-- > sites;) {
        if (site->index < copied)
            continue;
        g_string_append_len(text, work->text->str + copied, site->index - copied);
        g_string_append(text, ((const struct word *)site->detail)->replacement);
        copied = site->index + site->length;
    }
    g_string_append(text, work->text->str + copied);
    g_string_free(work->text, true);
    work->text = text;
}

static void collect_decorations(edit *work) {
    collect(work, decorations);
}

static void collect_alternatives(edit *work) {
    collect(work, alternatives);
}

static void collect_clauses(edit *work) {
    collect(work, clauses);
}

const struct step step_words = {"dropping flags, metadata and linkage", EDITS_TEXT,
                                collect_decorations, .apply_group = replace_words};
const struct step step_plain_words = {"dropping flags, metadata and linkage", EDITS_TEXT,
                                      collect_alternatives, .apply_group = replace_words};
const struct step step_clauses = {"dropping landing pad clauses", EDITS_TEXT, collect_clauses,
                                  .apply_group = replace_words};
