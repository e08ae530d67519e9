// The failing case that triage is working on. A step tries a changed case or configuration, and
// keeps it only if it still fails in the same way.
#pragma once

#include "harness/reduce/reduce.h"

struct suspect {
    const char *name;
    GBytes *source;       // Text whose `; config:` line is result->config.
    check_result *result; // With the optimized module, kept and interpreted.
    struct failure failure;
    struct check_options check;
    bool stays_new;                           // As in struct reduce_options.
    const volatile sig_atomic_t *interrupted; // May be NULL.
    gint64 deadline;                          // Monotonic time; 0 for none.
    double cpu_deadline;                      // As cpu_seconds_with_children() counts; 0 for none.
};

// Checks the source once. Clear the suspect whether or not it fails.
struct suspect suspect_open(const char *name, GBytes *source, const struct reduce_options *options);
void suspect_clear(struct suspect *suspect);

// Whether the user, the clock or the budget has called a halt.
bool suspect_must_stop(const struct suspect *suspect);

// Checks the suspect's case with only the first `limit` optional passes, up to `last_stage`.
check_result *suspect_bisect(const struct suspect *suspect, int limit, enum stage last_stage);

// Checks another case the way that the suspect was checked.
check_result *suspect_check(const struct suspect *suspect, GBytes *source,
                            const struct config *config);

bool suspect_fails_like(const struct suspect *suspect, const check_result *result);

// Whether the baseline allows a step to this case, which fails with `result`.
bool suspect_may_become(const struct suspect *suspect, GBytes *source, const check_result *result);

// Makes this case the suspect, whatever its result, which it takes over.
void suspect_become(struct suspect *suspect, GBytes *source, check_result *result);

// Makes this case the suspect if it keeps the failure.
bool suspect_try(struct suspect *suspect, GBytes *source, const struct config *config);

// For a violation on searched inputs, drops the other functions where the failure allows. They
// would share the inputs, and might show another bug.
void suspect_extract_function(struct suspect *suspect);

// The case as LLVM prints it, with the triple, layout and attributes that diverge adds, so that
// stock tools see what diverge saw. NULL where it does not parse.
GBytes *printed_case(GBytes *source);

// The same, with only a declaration of that function.
GBytes *without_function(GBytes *source, const char *function);

// The same, without debug information or the notes that debugify leaves.
GBytes *without_debug_info(GBytes *source);
