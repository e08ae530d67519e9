#include "oracles/check/explain.h"

#include "oracles/result/compare.h"
#include "support/files.h"

#include <inttypes.h>

enum { COLUMN = 36, SHOWN_LINES = 8, SHOWN_FRAMES = 6, JSON_OUTPUT_LIMIT = 1 << 16 };

const char *stage_name(enum stage stage) {
    static const char *const names[] = {
        [STAGE_PARSE] = "parse",       [STAGE_VERIFY] = "verify",   [STAGE_INTERPRET] = "interpret",
        [STAGE_OPTIMIZE] = "optimize", [STAGE_CODEGEN] = "codegen", [STAGE_RUN] = "run",
    };
    return names[stage];
}

static bool is_shown(const struct deopt_value *value) {
    return value->kind == DEOPT_BITS ? value->bits <= 64
                                     : value->kind == DEOPT_REFERENCE && value->offset >= 0;
}

char *deopt_widths(const GArray *values) {
    GString *words = g_string_new(NULL);
    for (unsigned i = 0; i < values->len; i++) {
        const struct deopt_value *value = &g_array_index(values, struct deopt_value, i);
        g_string_append(words, i ? " " : "");
        if (is_shown(value) && value->kind == DEOPT_BITS)
            g_string_append_printf(words, "%u", value->bits);
        else
            g_string_append_c(words, is_shown(value) ? 'r' : '-');
    }
    return g_string_free(words, false);
}

static char *value_text(const struct deopt_value *value) {
    const char *occasion = dv_occasion_name(value->occasion);
    if (value->kind == DEOPT_REFERENCE)
        return g_strdup_printf("%s %u: object %u + %" PRId64, occasion, value->number,
                               value->object, value->offset);
    if (value->kind == DEOPT_ANY)
        return g_strdup_printf("%s %u: any value", occasion, value->number);
    return g_strdup_printf("%s %u: 0x%" PRIx64, occasion, value->number, deopt_bits(value));
}

char *deopt_text(const GArray *values) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < values->len; i++) {
        const struct deopt_value *value = &g_array_index(values, struct deopt_value, i);
        g_autofree char *line = value_text(value);
        if (is_shown(value))
            g_string_append_printf(text, "deopt at %s\n", line);
    }
    return g_string_free(text, false);
}

static void append_row(GString *text, const char *indent, const char *left, const char *right) {
    g_string_append_printf(text, "%s%-*s %c %s\n", indent, COLUMN, left,
                           strcmp(left, right) == 0 ? ' ' : '|', right);
}

static size_t line_length(const GString *output, size_t start) {
    const char *end = memchr(output->str + start, '\n', output->len - start);
    return end ? (size_t)(end - output->str) + 1 - start : output->len - start;
}

// Escaped, as a program may print anything, and from `skip` on, which is near the difference.
static char *cell(const char *line, size_t length, size_t skip) {
    GString *text = g_string_new(skip ? "..." : "");
    const bool ends_line = length && line[length - 1] == '\n';
    size_t i = skip;
    for (; i < length - ends_line && text->len < COLUMN - strlen("\\x00..."); i++)
        g_string_append_printf(text, g_ascii_isprint(line[i]) ? "%c" : "\\x%02x",
                               (unsigned char)line[i]);
    if (i < length - ends_line)
        g_string_append(text, "...");
    else if (!ends_line)
        g_string_append(text, length ? " (no newline)" : "(nothing)");
    return g_string_free(text, false);
}

static void append_outputs(GString *text, const char *indent, const GString *expected,
                           const GString *actual) {
    unsigned number;
    size_t left = first_different_line(expected, actual, &number), right = left;
    if (number > 1)
        g_string_append_printf(text, "%s(the same up to line %u)\n", indent, number - 1);
    for (unsigned row = 0; row < SHOWN_LINES && (left < expected->len || right < actual->len);
         row++) {
        const size_t left_length = line_length(expected, left);
        const size_t right_length = line_length(actual, right);
        const size_t shorter = MIN(left_length, right_length);
        size_t same = 0;
        while (same < shorter && expected->str[left + same] == actual->str[right + same])
            same++;
        const bool far_in = same > COLUMN * 2 / 3 && same < MAX(left_length, right_length);
        const size_t skip = far_in ? same - COLUMN / 4 : 0;
        g_autofree char *wanted = cell(expected->str + left, left_length, skip);
        g_autofree char *got = cell(actual->str + right, right_length, skip);
        append_row(text, indent, wanted, got);
        left += left_length;
        right += right_length;
    }
    if (left < expected->len || right < actual->len)
        g_string_append_printf(text, "%s...\n", indent);
}

static char *deopt_cell(const GArray *values, unsigned index) {
    return index < values->len ? value_text(&g_array_index(values, struct deopt_value, index))
                               : g_strdup("(no deopt value)");
}

static void append_behaviours(GString *text, const char *indent, const check_result *result) {
    g_string_append_printf(text, "%s%-*s   %s\n", indent, COLUMN, "expected", "actual");
    append_outputs(text, indent, result->expected.output, result->actual.output);
    const int index = deopt_difference(result->expected.deopt, result->actual.deopt);
    if (index >= 0) {
        g_autofree char *wanted = deopt_cell(result->expected.deopt, index);
        g_autofree char *got = deopt_cell(result->actual.deopt, index);
        append_row(text, indent, wanted, got);
    }
    g_autofree char *wanted = ending_text(&result->expected);
    g_autofree char *got = ending_text(&result->actual);
    append_row(text, indent, wanted, got);
}

bool shows_behaviours(const check_result *result) {
    return result->verdict == VERDICT_WRONG_CODE &&
           (!result->example || result->example->violation == VIOLATION_OUTPUT);
}

static void append_counts(GString *text, const char *indent,
                          const struct refinement_counts *counts) {
    g_string_append_printf(text, "%srefinement: %" PRIu64 " input%s tried", indent, counts->inputs,
                           counts->inputs == 1 ? "" : "s");
    if (counts->functions > 1)
        g_string_append_printf(text, " on %u functions", counts->functions);
    if (counts->exhausted == counts->functions)
        g_string_append(text, ", which is all that there are");
    else if (counts->exhausted)
        g_string_append_printf(text, ", which for %u of them is all that there are",
                               counts->exhausted);
    else
        g_string_append(text, ", which is not all that there are");
    if (counts->refined < counts->functions)
        g_string_append_printf(text, "; %u could not be compared",
                               counts->functions - counts->refined);
    g_string_append_c(text, '\n');
}

char *explain_result(const check_result *result, const char *indent) {
    GString *text = g_string_new(NULL);
    if (result->reason)
        g_string_append_printf(text, "%s%s\n", indent, result->reason);
    if (result->stage >= STAGE_OPTIMIZE && result->verdict != VERDICT_AGREE) {
        g_autofree char *config = config_format(&result->config);
        g_string_append_printf(text, "%sconfig: %s\n", indent, config);
    }
    g_autofree char *example =
        result->example ? counterexample_text(result->example, indent) : NULL;
    if (shows_behaviours(result))
        append_behaviours(text, indent, result);
    else if (example)
        g_string_append(text, example);
    if (result->verdict == VERDICT_AGREE && result->refinement.functions)
        append_counts(text, indent, &result->refinement);
    if (result->pass)
        g_string_append_printf(text, "%spass: %s\n", indent, result->pass);
    for (unsigned i = 0; i < MIN(result->stack->len, SHOWN_FRAMES); i++)
        g_string_append_printf(text, "%s  in %s\n", indent, (const char *)result->stack->pdata[i]);
    return g_string_free(text, false);
}

static void set_text(json_t *object, const char *key, const char *text) {
    if (text)
        json_object_set_new(object, key, json_text(text, -1));
}

static json_t *behaviour_to_json(const struct behaviour *behaviour) {
    const GString *output = behaviour->output;
    g_autofree char *ending = ending_text(behaviour);
    json_t *object = json_pack("{s:o, s:I, s:s}", "output",
                               json_text(output->str, (gssize)MIN(output->len, JSON_OUTPUT_LIMIT)),
                               "output_bytes", (json_int_t)output->len, "ending", ending);
    g_autofree char *deopt = deopt_text(behaviour->deopt);
    if (*deopt)
        json_object_set_new(object, "deopt",
                            json_text(deopt, (gssize)MIN(strlen(deopt), JSON_OUTPUT_LIMIT)));
    return object;
}

static json_t *lines_to_json(GStrv lines) {
    json_t *array = json_array();
    for (; *lines; lines++)
        json_array_append_new(array, json_text(*lines, -1));
    return array;
}

static json_t *example_to_json(const counterexample *example) {
    json_t *object =
        json_pack("{s:s, s:o, s:o}", "violation", violation_name(example->violation), "arguments",
                  lines_to_json(example->arguments), "context", lines_to_json(example->context));
    set_text(object, "function", example->function);
    set_text(object, "source", example->source);
    set_text(object, "target", example->target);
    set_text(object, "origin", example->origin);
    return object;
}

json_t *result_to_json(const check_result *result) {
    json_t *object = json_pack("{s:s, s:s}", "verdict", verdict_name(result->verdict), "stage",
                               stage_name(result->stage));
    g_autofree char *config = config_format(&result->config);
    set_text(object, "config", result->stage >= STAGE_OPTIMIZE ? config : NULL);
    set_text(object, "reason", result->reason);
    set_text(object, "message", result->message);
    set_text(object, "pass", result->pass);
    if (result->stack->len) {
        json_t *stack = json_array();
        for (unsigned i = 0; i < result->stack->len; i++)
            json_array_append_new(stack, json_text(result->stack->pdata[i], -1));
        json_object_set_new(object, "stack", stack);
    }
    const struct refinement_counts *counts = &result->refinement;
    if (counts->functions)
        json_object_set_new(object, "refinement",
                            json_pack("{s:i, s:i, s:I, s:b}", "functions", counts->functions,
                                      "refined", counts->refined, "inputs",
                                      (json_int_t)counts->inputs, "exhaustive",
                                      counts->exhausted == counts->functions));
    if (result->example)
        json_object_set_new(object, "counterexample", example_to_json(result->example));
    if (shows_behaviours(result)) {
        json_object_set_new(object, "expected", behaviour_to_json(&result->expected));
        json_object_set_new(object, "actual", behaviour_to_json(&result->actual));
    }
    return object;
}
