// Triages one failing case: finds the pass at fault, simplifies the configuration, reduces the IR,
// and finds the pass again. LLVM runs only in child processes, so it cannot crash the caller.
#pragma once

#include "harness/baseline/answer.h"
#include "harness/reduce/reduce.h"
#include "harness/triage/blame.h"
#include "harness/triage/marking/listing.h"
#include "harness/triage/reach/evidence.h"
#include "harness/triage/stock/script.h"
#include "harness/triage/violation/excess.h"

enum { BUCKET_ID_SIZE = 13 }; // Twelve hex digits.

typedef struct finding {
    // With REDUCE_NOT_FAILING, only `source` and `result` are filled: `result` says why.
    enum reduce_ending ending;
    GBytes *source;       // The reproducer: text with its `; config:` line.
    check_result *result; // Of `source`.
    struct blame blame;
    bool flaky;                      // It did not fail every time.
    bool lost;                       // A reduction lost the failure, so its result was not taken.
    bool known;                      // See triage_unless_known.
    enum script_answer stock;        // What repro.sh says with the tools of the loaded LLVM.
    struct baseline_answer baseline; // About `source`.
    unsigned original_instructions, instructions;
    unsigned candidates; // That the reducer made.

    struct reach_evidence reach;
    struct marked_code wrong_code;

    // Only for a violation of refinement, and each may be NULL.
    excess *excess;
    GBytes *native; // The reproducer with a driver, whose machine code goes wrong too.
    check_result *native_result;

    // The functions of LLVM that are most likely at fault, likeliest first, and for each its
    // "File.cpp:123", "File.cpp" or "". Both may be NULL.
    GStrv culprits, culprit_places;

    struct specimen *specimen; // Of `source`.

    GStrv features;             // Of `source`: see ir/case/features.h.
    GStrv key_features;         // Those that tell this bug from others.
    char id[BUCKET_ID_SIZE];    // Of the bucket that a campaign would put it in.
    char cause[BUCKET_ID_SIZE]; // What that id would be without a baseline.
    char *title;                // "wrong code: tailcc musttail call, x86 isel"
} finding;

// `options` are the reducer's: its jobs, limits on time, interrupt flag and progress callback serve
// every step, and `best` in the callback is always a failing case with its own config line.
// `check.config`, if set, overrides the case's. `failure` and `confirms` are set here. Never NULL.
finding *triage(const char *name, GBytes *source, const struct reduce_options *options);

// Whether enough is on record about this bug that the finding adds nothing.
typedef bool finding_test(finding *found, void *context);

// The same, but a finding that is known is not confirmed, and not tried with the stock tools. It is
// for the caller to diagnose its specimen, and to name its cause.
finding *triage_unless_known(const char *name, GBytes *source, const struct reduce_options *options,
                             finding_test *is_known, void *context);

// Fills in the ids and the culprits from what is known of the specimen by now.
void name_cause(finding *found);

// Only blames and ranks a case that is reduced already.
finding *triage_reduced(const char *name, GBytes *source, const struct reduce_options *options);

void finding_free(finding *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(finding, finding_free)
