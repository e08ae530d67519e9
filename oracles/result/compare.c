#include "oracles/result/compare.h"

uint64_t deopt_bits(const struct deopt_value *value) {
    uint64_t bits;
    memcpy(&bits, value->bytes, sizeof bits);
    return value->bits < 64 ? bits & ((UINT64_C(1) << value->bits) - 1) : bits;
}

static bool deopt_matches(const struct deopt_value *expected, const struct deopt_value *actual) {
    if (expected->occasion != actual->occasion || expected->number != actual->number)
        return false;
    if (expected->kind == DEOPT_ANY || actual->kind == DEOPT_ANY)
        return true;
    if (expected->kind != actual->kind)
        return false;
    return expected->kind == DEOPT_BITS
               ? deopt_bits(expected) == deopt_bits(actual)
               : expected->object == actual->object && expected->offset == actual->offset;
}

int deopt_difference(const GArray *expected, const GArray *actual) {
    const unsigned shared = MIN(expected->len, actual->len);
    for (unsigned i = 0; i < shared; i++) {
        if (!deopt_matches(&g_array_index(expected, struct deopt_value, i),
                           &g_array_index(actual, struct deopt_value, i)))
            return (int)i;
    }
    return expected->len == actual->len ? -1 : (int)shared;
}

size_t first_different_line(const GString *expected, const GString *actual, unsigned *number) {
    size_t start = 0;
    *number = 1;
    for (size_t i = 0; i < MIN(expected->len, actual->len) && expected->str[i] == actual->str[i];
         i++) {
        if (expected->str[i] == '\n') {
            start = i + 1;
            ++*number;
        }
    }
    return start;
}

char *behaviour_difference(const struct behaviour *expected, const struct behaviour *actual) {
    if (expected->ending != actual->ending || expected->status != actual->status) {
        g_autofree char *wanted = ending_text(expected);
        g_autofree char *got = ending_text(actual);
        return g_strdup_printf("it ends with %s, not %s", got, wanted);
    }
    if (!g_string_equal(expected->output, actual->output)) {
        unsigned line;
        first_different_line(expected->output, actual->output, &line);
        return g_strdup_printf("line %u of the output differs", line);
    }
    const int index = deopt_difference(expected->deopt, actual->deopt);
    return index < 0 ? NULL : g_strdup_printf("deopt value %d differs", index + 1);
}
