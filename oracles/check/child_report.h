// What the child of a check tells its parent. The child may die at any point, so it appends fields
// to an in-memory file as it goes, and the last value of each counts. The report ends where
// compiled code starts to run, which therefore cannot touch the expected result or the verdict.
#pragma once

#include "oracles/check/check.h"

#include <sys/types.h>

enum { REPORT_FD = 3, CRASH_FRAMES = 64 };

enum report_field {
    FIELD_PROGRESS,
    FIELD_REASON,  // For progress.verdict.
    FIELD_OUTPUT,  // Expected.
    FIELD_DEOPT,   // Expected.
    FIELD_EXCUSE,  // Why a failure of the present stage would be no finding.
    FIELD_CRASH,   // struct crash.
    FIELD_MESSAGE, // LLVM's.
    FIELD_PASS,
    FIELD_OPTIMIZED,
    FIELD_OPTIMIZED_OUTPUT,
    FIELD_OPTIMIZED_DEOPT,
    FIELD_OBJECT,
    FIELD_PATCH_SITES,
    FIELD_COUNTEREXAMPLE, // As by counterexample_pack.
    FIELD_LEFT_OUT,       // Lines.
    FIELD_HOOK,           // Whatever a hook of check_options has for its caller.
    FIELD_COUNT,
};

// Whose code runs, and so whose fault it is if the child dies.
enum actor { ACTOR_DIVERGE, ACTOR_LLVM, ACTOR_PROGRAM };

struct progress {
    enum stage stage;
    enum actor actor;
    bool decided; // The child has ended by itself, and `verdict` is final.
    enum verdict verdict;
    bool defined, is_unchanged;
    unsigned allowances; // As in struct effort.
    bool oversized;      // Slow compilation is to be expected.
    enum ending ending, optimized_ending;
    int status, optimized_status;
    enum verdict optimized_verdict;
    unsigned families, instructions;
    struct refinement_counts refinement;
    uint64_t steps, refinement_microseconds;
    uint64_t microseconds[STAGE_RUN + 1]; // Of the stages that are over.
};

enum crash_kind {
    CRASH_SIGNAL,
    CRASH_STACK_OVERFLOW,
    CRASH_FATAL_ERROR,
    CRASH_DIAGNOSTIC,
    CRASH_TIMEOUT,
};

struct crash {
    enum crash_kind kind;
    int signal;
    off_t passes_at; // From here on, standard error has LLVM's list of the running passes.
    int depth;
    void *frames[CRASH_FRAMES];
};

// In the child. Safe in a signal handler.
void child_report_put(enum report_field field, const void *data, size_t size);
void child_report_put_text(enum report_field field, const char *text);

struct child_report {
    char *file;
    struct {
        const char *data; // Not aligned; NULL where the field was never written.
        size_t size;
    } fields[FIELD_COUNT];
    struct progress progress;
};

// In the parent.
struct child_report child_report_read(int fd);
char *child_report_text(const struct child_report *report,
                        enum report_field field); // NULL if absent or empty.
GBytes *child_report_bytes(const struct child_report *report, enum report_field field);
bool child_report_crash(const struct child_report *report, struct crash *crash);
