// A case whose cause is compared with those of others. Each question about it costs checks, so it
// is asked late and once.
#pragma once

#include "harness/reduce/reduce.h"
#include "harness/triage/cure/search.h"
#include "harness/triage/diagnosis.h"

typedef struct specimen {
    char *name; // The caller's.
    struct diagnosis diagnosis;
    bool has_news;    // The diagnosis says more than the one that it was given.
    GArray *suspects; // Offsets (uint32_t) of the code most likely at fault, once diagnosed here.
    bool may_hang;    // It is known as a hang, so a short limit on time will do.

    // Private.
    char *path;
    GBytes *source;
    const check_result *result;
    check_result *own_result;
    bool is_checked;
    enum verdict verdict;
    struct reduce_options options;
    GHashTable *taken, *cured; // From a branch_number to the answer.
} specimen;

// The file is read when it is needed. `earlier` may be NULL, or about another build. Of `options`,
// only `check` and `interrupted` count.
specimen *specimen_at(const char *name, const char *path, const struct diagnosis *earlier,
                      const struct reduce_options *options);

// `result` may be NULL. If not, it is borrowed, and must come from a check with
// interpret_optimized.
specimen *specimen_of(GBytes *source, const check_result *result,
                      const struct reduce_options *options);

void specimen_free(specimen *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(specimen, specimen_free)

// Fills in what one check shows, and returns whether the case fails.
bool specimen_examine(specimen *subject);

bool specimen_comes_out_right(specimen *subject); // That is more than not to fail.
GBytes *specimen_source(specimen *subject);       // Borrowed; NULL if it cannot be read.

// Completes the diagnosis of a reduced case, unless interrupted. That takes about a second.
void specimen_diagnose(specimen *subject);

// Finds out in one run which of these branches the case takes. Later questions are then quicker.
void specimen_watch(specimen *subject, const GArray *branches);

bool specimen_takes(specimen *subject, struct branch branch);
bool specimen_is_cured_by(specimen *subject, struct branch branch);

// A text that is the same for this cause in any campaign, as far as one case can tell.
char *specimen_key(const specimen *subject);
