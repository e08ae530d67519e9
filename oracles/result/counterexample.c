#include "oracles/result/counterexample.h"

static const struct {
    const char *name, *sentence;
} violations[] = {
#define X(id, name, sentence) {name, sentence},
    VIOLATIONS(X)
#undef X
};

const char *violation_name(enum violation violation) {
    return violations[violation].name;
}

const char *violation_sentence(enum violation violation) {
    return violations[violation].sentence;
}

void counterexample_free(counterexample *example) {
    if (!example)
        return;
    g_free(example->function);
    g_strfreev(example->arguments);
    g_strfreev(example->context);
    g_free(example->source);
    g_free(example->target);
    g_free(example->origin);
    g_free(example);
}

char *counterexample_text(const counterexample *example, const char *indent) {
    GString *text = g_string_new(NULL);
    if (*example->arguments || *example->context)
        g_string_append_printf(text, "%sexample:\n", indent);
    for (char **line = example->arguments; *line; line++)
        g_string_append_printf(text, "%s  %s\n", indent, *line);
    for (char **line = example->context; *line; line++)
        g_string_append_printf(text, "%s  %s\n", indent, *line);
    g_string_append_printf(text, "%ssource: %s\n%starget: %s\n", indent, example->source, indent,
                           example->target);
    if (example->origin)
        g_string_append_printf(text, "%sbegins at: %s\n", indent, example->origin);
    return g_string_free(text, false);
}

// Byte strings, since names in IR need not be UTF-8.
#define PACKED_TYPE "(uayaayaayayayay)"
#define PACKED_FORMAT "(u^ay^aay^aay^ay^ay^ay)"

GBytes *counterexample_pack(const counterexample *example) {
    g_autoptr(GVariant) packed = g_variant_new(
        PACKED_FORMAT, example->violation, example->function, example->arguments, example->context,
        example->source, example->target, example->origin ? example->origin : "");
    return g_variant_get_data_as_bytes(packed);
}

counterexample *counterexample_unpack(GBytes *packed) {
    g_autoptr(GVariant) fields =
        g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), packed, false);
    counterexample *example = g_new0(counterexample, 1);
    g_variant_get(fields, PACKED_FORMAT, &example->violation, &example->function,
                  &example->arguments, &example->context, &example->source, &example->target,
                  &example->origin);
    if (!*example->origin)
        g_clear_pointer(&example->origin, g_free);
    return example;
}
