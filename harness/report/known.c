#include "harness/report/known.h"

#include "support/error.h"

#define ID "(?<![0-9a-z_])[0-9a-f]{12}(?![0-9a-z_])"

// A line's first id counts, and those that follow it directly. One in the title names another bug.
#define LEADING_IDS "^(?:[^#]*?)(?:" ID "[][ \\t,;|`'\"]*)+"

// Returns whether the line is sound: blank, a comment, or with an id.
static bool add_ids(GHashTable *ids, const char *line) {
    g_autofree char *lowered = g_strstrip(g_ascii_strdown(line, -1));
    g_autoptr(GRegex) leading = g_regex_new(LEADING_IDS, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(leading, lowered, 0, &match))
        return !*lowered || *lowered == '#';
    g_autofree char *start = g_match_info_fetch(match, 0);
    g_auto(GStrv) parts = g_regex_split_simple("(" ID ")", start, G_REGEX_RAW, 0);
    for (unsigned i = 0; parts[i] && parts[i + 1]; i += 2)
        g_hash_table_add(ids, g_strdup(parts[i + 1]));
    return true;
}

// The first row of a spreadsheet or a Markdown table, and the rule below it.
static bool is_table_heading(const char *line) {
    return g_regex_match_simple("^[\\s|\"]*(bucket|id|bucket[ _]id)[\\s\"]*([,;|\\t]|$)|^[-|: ]+$",
                                line, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

bool known_read(const char *path, GHashTable *ids, GError **error) {
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error))
        return false;
    const bool is_utf16 = g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff");
    if (is_utf16 || strlen(text) != size)
        return fail_with(error, "%s cannot be read as text: it is %s. Save the list as UTF-8.",
                         path, is_utf16 ? "UTF-16" : "binary, or UTF-16");
    const char *byte_order_mark = "\xef\xbb\xbf";
    const size_t start = g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n|\\r|\\n", text + start, G_REGEX_RAW, 0);
    for (unsigned i = 0; lines[i]; i++) {
        if (!add_ids(ids, lines[i]) && !is_table_heading(lines[i]))
            complain("%s:%u: this line names no bucket: an id has 12 hex digits, and a comment "
                     "starts with #",
                     path, i + 1);
    }
    return true;
}

enum standing bucket_standing(const bucket *listed, GHashTable *known) {
    if (known && entry_is_among(&listed->entry, known))
        return STANDING_KNOWN;
    switch (entry_novelty(&listed->entry)) {
    case NOVELTY_NEW:
        return STANDING_NEW;
    case NOVELTY_UNDECIDED:
        return STANDING_UNDECIDED;
    case NOVELTY_FIXED:
        return STANDING_FIXED;
    case NOVELTY_OLD:
        return STANDING_OLD;
    case NOVELTY_UNASKED:
        break;
    }
    if (listed->is_fixed)
        return STANDING_FIXED;
    if (listed->flaky)
        return STANDING_FLAKY;
    return bucket_is_reduced(listed) ? STANDING_NEW : STANDING_UNREDUCED;
}

bool standing_fails_job(enum standing standing) {
    return standing == STANDING_NEW || standing == STANDING_UNREDUCED;
}

const char *standing_name(enum standing standing, bool has_baseline) {
    static const char *const names[] = {"not listed",
                                        "known",
                                        "flaky",
                                        "not yet reduced",
                                        "undecided",
                                        "fixed",
                                        "the baseline fails too"};
    return has_baseline && standing == STANDING_NEW ? "new" : names[standing];
}

unsigned count_standing(const GPtrArray *buckets, GHashTable *known, enum standing standing) {
    unsigned count = 0;
    for (unsigned i = 0; i < buckets->len; i++)
        count += bucket_standing(buckets->pdata[i], known) == standing;
    return count;
}
