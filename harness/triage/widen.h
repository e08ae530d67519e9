// Ranks a finding by who can hit it, and looks for a case of its bug that more users can hit.
#pragma once

#include "harness/triage/triage.h"

// Fills in the finding's reach from its own features. It checks nothing.
void rank_finding(finding *found);

// Tries the reduced case without its hidden options, in the default pipelines, with commoner types
// and conventions, and as C. `original`, which may be NULL, is the case before reduction. The
// reproducer stays as it is.
void widen_reach(finding *found, const struct suspect *suspect, GBytes *original,
                 const struct reduce_options *options);
