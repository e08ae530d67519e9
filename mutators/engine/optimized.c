#include "mutators/engine/optimized.h"

#include "oracles/check/check.h"
#include "oracles/limitations/limitations.h"

#include <string.h>

enum { MOST_BYTES = 9000, COMPILE_MILLISECONDS = 500 };

GBytes *optimized_case(GBytes *source) {
    struct case_header header;
    if (!source_header("parent", source, &header, NULL) ||
        g_str_equal(header.config.passes, "none") || strstr(header.config.passes, "debugify"))
        return NULL;
    struct check_options options = check_defaults();
    options.limits = CAMPAIGN_LIMITS;
    options.compile_ms = COMPILE_MILLISECONDS;
    options.inputs = 0;
    options.last_stage = STAGE_OPTIMIZE;
    options.keep_optimized = true;
    g_autoptr(check_result) result = check_source("parent", source, &options);
    // Safepoints that a pass has made may hold what no mutator expects of one.
    if (result->verdict != VERDICT_AGREE || result->optimized_verdict != VERDICT_AGREE ||
        result->families & FAMILY_BIT(FAMILY_STATEPOINT) || !result->optimized ||
        g_bytes_get_size(result->optimized) > MOST_BYTES)
        return NULL;
    // A whole pipeline adds this flag, and cannot run again on a module that has it.
    if (g_strstr_len(g_bytes_get_data(result->optimized, NULL),
                     (gssize)g_bytes_get_size(result->optimized), CALL_PROFILE_FLAG))
        return NULL;
    g_autofree char *line = config_line(&header.config);
    GString *text = g_string_new(line);
    g_string_append_len(text, g_bytes_get_data(result->optimized, NULL),
                        (gssize)g_bytes_get_size(result->optimized));
    return g_string_free_to_bytes(text);
}
