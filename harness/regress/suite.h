// `diverge regress`: checks reproducers again, and compares each verdict with the one recorded in
// the file (harness/triage/reproducer/verdicts.h).
#pragma once

#include "harness/reduce/recheck.h"

#define OUTCOMES(X)                                                                                \
    X(REGRESSED, "regressed") /* It was right, and fails. */                                       \
    X(NEW, "new")             /* It fails, with no verdict for this version to go by. */           \
    X(FIXED, "fixed")         /* It failed, and is right. */                                       \
    X(STILL_FAILING, "still failing")                                                              \
    X(FLAKY, "flaky") /* Its runs disagree too much to call it a change. */                        \
    X(PASSING, "passing")                                                                          \
    X(SKIPPED, "skipped") /* This LLVM or this machine cannot judge it. */                         \
    X(ERROR, "error")     /* It cannot be read, or the check did not run. */

enum outcome {
#define X(id, name) OUTCOME_##id,
    OUTCOMES(X)
#undef X
        OUTCOME_COUNT
};

const char *outcome_name(enum outcome outcome);

// Appends the reproducers below `root`, or `root` itself where it is a file. Of the files that
// `diverge reduce` or a campaign writes for a finding, only repro.ll is one.
void suite_collect(const char *root, GPtrArray *paths);

// Replays a file on the loaded LLVM. Sets *detail to one line.
enum outcome suite_replay(const char *path, file_checker *run, char **detail);

// Whether the file that holds `raw` may be rewritten as `source`, which was read from it, without
// losing compression or the Markdown around it.
bool is_plain_ir_text(GBytes *source, const char *raw);

// Records the file's verdict on every installed LLVM. Sets *summary to one line.
bool suite_update(const char *path, char **summary, GError **error);

// Copies a reproducer into `folder` with those verdicts. Sets *summary to one line.
bool suite_add(const char *path, const char *folder, char **summary, GError **error);
