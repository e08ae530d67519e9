#include "ir/case/spelling.h"

#include "ir/case/case.h"
#include "ir/case/directives.h"
#include "ir/constants.h"

#include <inttypes.h>
#include <string.h>

// Text up to the next comma or bracket that is not within a vector constant or a splat.
#define OPERAND "(?:[^,()<>\\n]|<[^<>\\n]*>|\\([^()\\n]*\\))*"
// A masked access up to its address, which is the second operand of those that write.
#define MASKED                                                                                     \
    "@llvm\\.masked\\.(?:(?:load|gather)\\.\\w+\\.\\w+\\(|(?:store|scatter)\\.\\w+\\.\\w+"         \
    "\\(" OPERAND ", )"

static const char *const rewrites[][2] = {
    {" captures\\(none\\)", " nocapture"},
    {" nocreateundeforpoison\\b", ""},
    // LLVM 22 made the alignment an attribute, and dropped the size of a lifetime.
    {"(" MASKED "(?!" OPERAND " align |" OPERAND ", i32[ ,])" OPERAND "), ", "\\1, i32 1, "},
    {"(" MASKED OPERAND "?) align (\\d+)(" OPERAND "), (?!i32)", "\\1\\3, i32 \\2, "},
    {"^(declare .*" MASKED OPERAND ", i32) 1,", "\\1,"},
    {"(@llvm\\.lifetime\\.\\w+\\.p0\\()ptr", "\\1i64 -1, ptr"},
    {"^(declare void @llvm\\.lifetime\\.\\w+\\.p0\\(i64) -1", "\\1"},
};

// Strings, comments and names are passed over. A literal has the type that was last named.
static const char float_tokens[] =
    "\"[^\"]*\"|;.*|[%@!$][-\\w.$]+|^[-\\w.$]+:|"
    "\\b(half|bfloat|float|double|x86_fp80|fp128|ppc_fp128)\\b|"
    "(\\bf0x[0-9A-F]+|[-+](?:inf|qnan|s?nan\\(\\w+\\))|-?\\b\\d+\\.\\d+e[-+]\\d+)";

// The bits of the double that has a float's value. A cast would quiet a signalling NaN.
static uint64_t widened(uint32_t bits) {
    const uint32_t exponent = 0x7f800000, fraction = 0x007fffff;
    if ((bits & exponent) == exponent)
        return (uint64_t)(bits >> 31) << 63 | 0x7ffULL << 52 | (uint64_t)(bits & fraction) << 29;
    float narrow;
    memcpy(&narrow, &bits, sizeof narrow);
    const double wide = narrow;
    uint64_t wide_bits;
    memcpy(&wide_bits, &wide, sizeof wide_bits);
    return wide_bits;
}

// Before 23, LLVM reads a decimal only where it is exact as a double, and for no wider type.
static char *older_literal(LLVMValueRef constant, const char *literal) {
    uint64_t words[2] = {0};
    ir_constant_bits(constant, words);
    switch (LLVMGetTypeKind(LLVMTypeOf(constant))) {
    case LLVMHalfTypeKind:
        return g_strdup_printf("0xH%04" PRIX64, words[0]);
    case LLVMBFloatTypeKind:
        return g_strdup_printf("0xR%04" PRIX64, words[0]);
    case LLVMX86_FP80TypeKind:
        return g_strdup_printf("0xK%04" PRIX64 "%016" PRIX64, words[1], words[0]);
    case LLVMFP128TypeKind:
        return g_strdup_printf("0xL%016" PRIX64 "%016" PRIX64, words[0], words[1]);
    case LLVMFloatTypeKind:
        words[0] = widened((uint32_t)words[0]);
        break;
    default:
        break;
    }
    const double decimal = g_ascii_strtod(literal, NULL);
    uint64_t decimal_bits;
    memcpy(&decimal_bits, &decimal, sizeof decimal_bits);
    return strchr(literal, '.') && decimal_bits == words[0]
               ? g_strdup(literal)
               : g_strdup_printf("0x%016" PRIX64, words[0]);
}

// NULL where the loaded LLVM does not read it.
static char *respelled_literal(const char *type, const char *literal) {
    g_autofree char *line = g_strdup_printf("@g = global %s %s\n", type, literal);
    g_autoptr(GBytes) source = g_bytes_new(line, strlen(line));
    g_autoptr(ir_case) parsed = case_parse("literal", source, NULL);
    return parsed ? older_literal(LLVMGetInitializer(LLVMGetFirstGlobal(parsed->module)), literal)
                  : NULL;
}

static gboolean respell_token(const GMatchInfo *match, GString *text, void *last_type) {
    GString *type = last_type;
    g_autofree char *token = g_match_info_fetch(match, 0);
    g_autofree char *older = NULL;
    const int groups = g_match_info_get_match_count(match) - 1;
    if (groups == 1)
        g_string_assign(type, token);
    else if (groups == 2 && !g_str_equal(type->str, "ppc_fp128"))
        older = respelled_literal(type->str, token);
    g_string_append(text, older ? older : token);
    return false;
}

static char *with_older_floats(GBytes *source) {
    g_autofree char *text = source_text(source);
    g_autoptr(GRegex) regex = g_regex_new(float_tokens, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) type = g_string_new("double");
    char *rewritten = g_regex_replace_eval(regex, text, -1, 0, 0, respell_token, type, NULL);
    return rewritten ? rewritten : g_steal_pointer(&text);
}

GBytes *in_older_spelling(GBytes *source) {
    char *text = with_older_floats(source);
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        g_autoptr(GRegex) regex =
            g_regex_new(rewrites[i][0], G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        char *rewritten = g_regex_replace(regex, text, -1, 0, rewrites[i][1], 0, NULL);
        if (rewritten) {
            g_free(text);
            text = rewritten;
        }
    }
    return g_bytes_new_take(text, strlen(text));
}
