#include "harness/import/result.h"

// Byte strings throughout, since paths and names need not be UTF-8.
#define CASE_FORMAT "(ayayb)"
#define RESULT_FORMAT "(a" CASE_FORMAT "bbbbuayayuuaayaay)"

const char *reason_for_verdict(enum verdict verdict) {
    switch (verdict) {
    case VERDICT_UNDEFINED:
        return "undefined behaviour on every argument set";
    case VERDICT_NONDETERMINISTIC:
        return "nondeterministic";
    case VERDICT_TOO_LONG:
        return "runs too long";
    default:
        return "uses what diverge does not model";
    }
}

static void imported_case_free(void *data) {
    struct imported_case *made = data;
    g_bytes_unref(made->source);
    g_free(made->function);
    g_free(made);
}

import_result *result_new(void) {
    import_result *result = g_new0(import_result, 1);
    result->cases = g_ptr_array_new_with_free_func(imported_case_free);
    result->skipped = g_ptr_array_new_with_free_func(g_free);
    result->notes = g_ptr_array_new_with_free_func(g_free);
    return result;
}

import_result *result_unchanged(GBytes *source) {
    import_result *result = result_new();
    result_add_case(result, g_bytes_ref(source), NULL, false);
    result->unchanged = true;
    return result;
}

import_result *result_invalid(const char *reason, const char *detail) {
    import_result *result = result_new();
    result_refuse(result, VERDICT_INVALID_INPUT, reason, detail);
    return result;
}

void import_result_free(import_result *result) {
    if (!result)
        return;
    g_ptr_array_unref(result->cases);
    g_ptr_array_unref(result->skipped);
    g_ptr_array_unref(result->notes);
    g_free(result->reason);
    g_free(result->detail);
    g_free(result);
}

void result_add_case(import_result *result, GBytes *source, const char *function,
                     bool compile_only) {
    struct imported_case *made = g_new(struct imported_case, 1);
    *made = (struct imported_case){source, g_strdup(function), compile_only};
    g_ptr_array_add(result->cases, made);
    result->runnable += !compile_only;
}

void result_refuse(import_result *result, enum verdict verdict, const char *reason,
                   const char *detail) {
    if (result->reason)
        return;
    result->verdict = verdict;
    result->reason = g_strdup(reason);
    result->detail = g_strdup(detail);
}

void result_refuse_program(import_result *result, enum verdict verdict, const char *reason,
                           const char *detail) {
    g_clear_pointer(&result->reason, g_free);
    g_clear_pointer(&result->detail, g_free);
    result_refuse(result, verdict, reason, detail);
    result->main_skipped = true;
}

static GVariant *encode_text(const char *text) {
    return g_variant_new_bytestring(text ? text : "");
}

static GVariant *encode_lines(const GPtrArray *lines) {
    return g_variant_new_bytestring_array((const char *const *)lines->pdata, lines->len);
}

void result_encode(const import_result *result, GString *bytes) {
    GVariantBuilder cases = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" CASE_FORMAT));
    for (unsigned i = 0; i < result->cases->len; i++) {
        const struct imported_case *made = result->cases->pdata[i];
        g_variant_builder_add(
            &cases, "(@ay@ayb)",
            g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, made->source, true),
            encode_text(made->function), made->compile_only);
    }
    g_autoptr(GVariant) encoded = g_variant_new(
        "(a" CASE_FORMAT "bbbbu@ay@ayuu@aay@aay)", &cases, result->retargeted,
        result->foreign_architecture, result->main_skipped, result->unchanged, result->verdict,
        encode_text(result->reason), encode_text(result->detail), result->functions,
        result->functions_run, encode_lines(result->skipped), encode_lines(result->notes));
    g_string_append_len(bytes, g_variant_get_data(encoded), g_variant_get_size(encoded));
}

static void decode_lines(GPtrArray *lines, const char **encoded) {
    for (const char **line = encoded; *line; line++)
        g_ptr_array_add(lines, g_strdup(*line));
    g_free(encoded);
}

import_result *result_decode(const GString *bytes) {
    g_autoptr(GBytes) copy = g_bytes_new(bytes->str, bytes->len);
    g_autoptr(GVariant) encoded =
        g_variant_new_from_bytes(G_VARIANT_TYPE(RESULT_FORMAT), copy, true);
    import_result *result = result_new();
    g_autoptr(GVariantIter) cases = NULL;
    gboolean retargeted, foreign_architecture, main_skipped, unchanged, compile_only;
    guint32 verdict;
    const char *reason, *detail, *function, **skipped, **notes;
    g_variant_get(encoded, "(a" CASE_FORMAT "bbbbu^&ay^&ayuu^a&ay^a&ay)", &cases, &retargeted,
                  &foreign_architecture, &main_skipped, &unchanged, &verdict, &reason, &detail,
                  &result->functions, &result->functions_run, &skipped, &notes);
    for (GVariant *source;
         g_variant_iter_next(cases, "(@ay^&ayb)", &source, &function, &compile_only);
         g_variant_unref(source))
        result_add_case(result, g_variant_get_data_as_bytes(source), *function ? function : NULL,
                        compile_only);
    result->retargeted = retargeted;
    result->unchanged = unchanged;
    result->foreign_architecture = foreign_architecture;
    result->main_skipped = main_skipped;
    if (!result->runnable || main_skipped)
        result_refuse(result, verdict, reason, detail);
    decode_lines(result->skipped, skipped);
    decode_lines(result->notes, notes);
    return result;
}

bool import_was_unreadable(const import_result *result) {
    return !result->runnable && g_strcmp0(result->reason, REASON_UNREADABLE) == 0;
}
