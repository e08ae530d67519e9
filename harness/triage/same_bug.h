// Tries other cases and configurations for the bug of a reduced finding.
#pragma once

#include "harness/triage/triage.h"

struct bug_search {
    finding *found;
    const struct reduce_options *options; // Those of the triage.
    struct suspect limits; // The finding's, borrowed, with the time that the search may take.
};

enum sameness {
    SAME_SIDE,    // The case holds the same code: for the back end, that is enough.
    SAME_PASS,    // The code has changed, so the back end is bisected too.
    SAME_AND_RUN, // As SAME_SIDE, and wrong code must show in the machine code.
};

// The case's result if it fails in the same way, in the same pass, and is as new as the finding.
check_result *try_for_same_bug(const struct bug_search *search, GBytes *source,
                               const struct config *config, enum sameness sameness);

// `config` without its hidden options, and whether it had any.
bool drop_hidden_options(struct config *config);

// The struct config with each default pipeline that may show the finding, likeliest first.
GArray *default_pipelines(const finding *found, const struct config *config);
