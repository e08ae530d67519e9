#include "ir/case/markdown.h"

#include <stdbool.h>
#include <string.h>

#define FENCE "^[ \\t>]*(?:[-*+] +|[0-9]+[.)] +)?(`{3,}|~{3,})[^`\\n]*$"
#define TOP_LEVEL_IR                                                                               \
    "^[ \\t>]*((define|declare) [^\\n]*@|target (triple|datalayout) *=|attributes #|"              \
    "[@!$][^ \\n]+ = |%[^ \\n]+ = type )"

// A fence, or the lines between two.
struct part {
    const char *start, *end;
    bool is_fenced, has_ir;
    unsigned quotes; // The depth of the block quote that it stands in.
};

static GRegex *line_pattern(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

static void add_part(GArray *parts, const GRegex *ir, struct part part) {
    part.has_ir = g_regex_match_full(ir, part.start, part.end - part.start, 0, 0, NULL, NULL);
    g_array_append_val(parts, part);
}

static GArray *split_at_fences(const char *text, size_t size) {
    g_autoptr(GRegex) fence = line_pattern(FENCE);
    g_autoptr(GRegex) ir = line_pattern(TOP_LEVEL_IR);
    g_autoptr(GMatchInfo) match = NULL;
    GArray *parts = g_array_new(false, false, sizeof(struct part));
    struct part open = {.start = text};
    const char *opener = NULL;
    int opener_length = 0;
    for (g_regex_match_full(fence, text, (gssize)size, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start, end, marks, marks_end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_match_info_fetch_pos(match, 1, &marks, &marks_end);
        // Compilers underline with tildes, also inside a block.
        if (opener && (text[marks] != *opener || marks_end - marks < opener_length))
            continue;
        open.end = text + start;
        add_part(parts, ir, open);
        const char *next = text + end + ((size_t)end < size);
        add_part(parts, ir, (struct part){.start = text + start, .end = next});
        opener = opener ? NULL : text + marks;
        opener_length = marks_end - marks;
        open = (struct part){.start = next, .is_fenced = opener != NULL};
        for (int i = start; opener && i < marks; i++)
            open.quotes += text[i] == '>';
    }
    open.end = text + size;
    add_part(parts, ir, open);
    return parts;
}

// The mark after the semicolon keeps prose from being read as a directive.
static void append_part(GString *out, const struct part *part, bool is_ir) {
    for (const char *line = part->start, *next; line < part->end; line = next) {
        next = memchr(line, '\n', part->end - line);
        next = next ? next + 1 : part->end;
        const char *first = line;
        for (unsigned quotes = part->quotes; first < next; first++) {
            if (*first == '>' && quotes)
                quotes--;
            else if (*first != ' ' && *first != '\t')
                break;
        }
        if (!is_ir && first < next && *first != ';' && *first != '\n')
            g_string_append(out, ";| ");
        for (; line < first; line++)
            g_string_append_c(out, *line == '>' ? ' ' : *line);
        g_string_append_len(out, first, next - first);
    }
}

GBytes *markdown_to_ir(GBytes *text) {
    gsize size;
    const char *data = g_bytes_get_data(text, &size);
    if (size > G_MAXINT || (!memmem(data, size, "```", 3) && !memmem(data, size, "~~~", 3)))
        return g_bytes_ref(text);
    g_autoptr(GArray) parts = split_at_fences(data, size);
    const struct part *all = &g_array_index(parts, struct part, 0);
    bool any_ir = false, fenced_ir = false;
    for (unsigned i = 0; i < parts->len; i++) {
        any_ir |= all[i].has_ir;
        fenced_ir |= all[i].has_ir && all[i].is_fenced;
    }
    if (parts->len == 1)
        return g_bytes_ref(text);
    GString *out = g_string_sized_new(size);
    for (unsigned i = 0; i < parts->len; i++) {
        // A paste may have missed the opening fence. With no IR at all, LLVM says what is wrong.
        const bool is_ir =
            any_ir ? all[i].has_ir && (all[i].is_fenced || !fenced_ir) : all[i].is_fenced;
        append_part(out, &all[i], is_ir);
    }
    return g_string_free_to_bytes(out);
}
