#include "harness/triage/widen.h"

void forget_reach(finding *found) {
    struct reach_evidence *reach = &found->reach;
    g_clear_pointer(&reach->limit, g_free);
    g_clear_pointer(&reach->wider, g_bytes_unref);
    g_clear_pointer(&reach->wider_result, check_result_free);
    g_clear_pointer(&reach->c_program, g_bytes_unref);
    g_clear_pointer(&reach->clang_arguments, g_free);
}

void rank_finding(finding *found) {
    forget_reach(found);
    found->reach.rank = reach_of(found->result->verdict, (const char *const *)found->features,
                                 g_strv_length(found->features), &found->reach.limit);
}

void widen_reach(finding *found, G_GNUC_UNUSED const struct suspect *suspect) {
    rank_finding(found);
}
