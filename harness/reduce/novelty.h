// Asks the baseline (harness/baseline/baseline.h) whether a finding is new.
#pragma once

#include "harness/baseline/answer.h"
#include "harness/baseline/baseline.h"
#include "oracles/check/check.h"

// Has another process load the chosen baseline, and records its version and build. Call it before
// any question, so that a baseline that does not work is reported as an error. It does nothing if
// there is no baseline.
bool baseline_try(GError **error);

enum thoroughness {
    ASK_ONCE,     // One run and few inputs: it may take an old finding for a new one.
    ASK_FULLY,    // Before it says "new", it runs in several processes and searches inputs.
    ASK_AS_FLAKY, // The same with many more runs.
};

// `result` is what the loaded LLVM did, and the baseline uses its configuration. If it is no
// finding, the answer is never "new". Without a baseline, the answer is NOVELTY_UNASKED.
struct baseline_answer ask_baseline(GBytes *source, const check_result *result,
                                    enum thoroughness thoroughness);

// The process that answers is kept for the next question. This ends it, which is needed only before
// waiting for every child.
void baseline_release(void);
