#include "harness/triage/violation/native.h"

#include "harness/import/import.h"

enum { MOST_DRIVERS = 4 };

reduction *reduce_native_case(GBytes *source, const struct reduce_options *options) {
    static const struct failure wanted = {
        .verdict = VERDICT_WRONG_CODE, .stage = STAGE_RUN, .side = SIDE_MIDDLE_END};
    struct case_header header;
    if (!source_header("case", source, &header, NULL))
        return NULL;
    struct reduce_options own = {.check = options->check,
                                 .failure = &wanted,
                                 .jobs = options->jobs,
                                 .cpu_seconds = options->cpu_seconds,
                                 .interrupted = options->interrupted};
    own.check.config = &header.config;
    g_autoptr(import_result) imported = import_source("case", source, IMPORT_TO_CHECK);
    for (unsigned i = 0; i < MIN(imported->runnable, MOST_DRIVERS); i++) {
        const struct imported_case *driven = imported->cases->pdata[i];
        g_autoptr(reduction) done = reduce("case", driven->source, &own);
        const struct failure left = failure_of(done->result);
        if (done->ending != REDUCE_NOT_FAILING && failure_matches(&wanted, &left))
            return g_steal_pointer(&done);
    }
    return NULL;
}
