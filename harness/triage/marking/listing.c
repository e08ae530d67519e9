#include "harness/triage/marking/listing.h"

#include <stdint.h>

enum { CONTEXT_LINES = 8, MOST_LINES = 200, MOST_COMPARED = 1000 };

struct line {
    char sign;
    const char *text;
};

void marked_code_clear(struct marked_code *code) {
    g_clear_pointer(&code->caption, g_free);
    g_clear_pointer(&code->listing, g_free);
}

// For each line of the two, whether it is part of a longest common subsequence. Between a common
// start and a common end, too many lines all count as changed.
static void match_lines(GStrv one, GStrv other, bool *in_one, bool *in_other) {
    unsigned rows = g_strv_length(one), columns = g_strv_length(other);
    for (; rows && columns && g_str_equal(*one, *other); one++, other++, rows--, columns--)
        *in_one++ = *in_other++ = true;
    for (; rows && columns && g_str_equal(one[rows - 1], other[columns - 1]); rows--, columns--)
        in_one[rows - 1] = in_other[columns - 1] = true;
    if (rows > MOST_COMPARED || columns > MOST_COMPARED)
        return;
    const size_t stride = columns + 1;
    g_autofree uint16_t *common = g_new0(uint16_t, (rows + 1) * stride);
    for (size_t i = rows; i-- > 0;) {
        for (size_t j = columns; j-- > 0;)
            common[i * stride + j] =
                g_str_equal(one[i], other[j])
                    ? common[(i + 1) * stride + j + 1] + 1
                    : MAX(common[(i + 1) * stride + j], common[i * stride + j + 1]);
    }
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
        if (g_str_equal(one[i], other[j]))
            in_one[i++] = in_other[j++] = true;
        else if (common[(i + 1) * stride + j] >= common[i * stride + j + 1])
            i++;
        else
            j++;
    }
}

static GArray *signed_lines(GStrv right, GStrv wrong, const bool *marks) {
    g_autofree bool *in_right = g_new0(bool, g_strv_length(right) + 1);
    g_autofree bool *in_wrong = g_new0(bool, g_strv_length(wrong) + 1);
    match_lines(right, wrong, in_right, in_wrong);
    GArray *lines = g_array_new(false, false, sizeof(struct line));
    for (unsigned i = 0, j = 0; right[i] || wrong[j];) {
        struct line line;
        if (right[i] && !in_right[i]) {
            line = (struct line){'-', right[i++]};
        } else {
            line = (struct line){(char)(marks && marks[j] ? '!'
                                        : in_wrong[j]     ? ' '
                                                          : '+'),
                                 wrong[j]};
            i += in_wrong[j++];
        }
        g_array_append_val(lines, line);
    }
    return lines;
}

char *marked_difference(GStrv right, GStrv wrong, const bool *marks) {
    g_autoptr(GArray) lines = signed_lines(right ? right : wrong, wrong, marks);
    const struct line *all = (const struct line *)lines->data;
    g_autofree bool *is_near = g_new0(bool, lines->len + 1);
    bool any = false;
    for (unsigned i = 0; i < lines->len; i++) {
        any |= all[i].sign != ' ';
        for (unsigned j = i - MIN(i, CONTEXT_LINES);
             all[i].sign != ' ' && j < MIN(lines->len, i + CONTEXT_LINES + 1); j++)
            is_near[j] = true;
    }
    GString *listing = g_string_new(NULL);
    bool is_in_gap = false;
    for (unsigned i = 0, count = 0; i < lines->len; i++) {
        const bool is_shown = all[i].sign == '!' || ((is_near[i] || !any) && count < MOST_LINES);
        if (is_shown)
            g_string_append_printf(listing, "%c %s\n", all[i].sign, all[i].text);
        else if (!is_in_gap)
            g_string_append(listing, "  ...\n");
        is_in_gap = !is_shown;
        count += is_shown;
    }
    return g_string_free(listing, false);
}
