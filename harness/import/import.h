// Makes cases of other people's IR, C and C++. All that LLVM does here happens in a forked child.
#pragma once

#include <glib.h>

#include "oracles/result/verdict.h"

enum { CASE_SIZE_LIMIT = 1 << 20 }; // Bytes. AFL++ truncates a longer input.

enum import_purpose {
    // To give one file a verdict. A program whose main takes nothing or argc and argv, or a module
    // with an `; expect-verifier:` line, passes through unchanged. Any other also yields a
    // `compile_only` case, so that a crash on the module as it was written still counts. RUN lines
    // are left to the caller.
    IMPORT_TO_CHECK,
    // Only cases with a defined result and within CASE_SIZE_LIMIT: each function under each
    // configuration.
    IMPORT_TO_KEEP,
    // For a campaign. The configurations are spread over the functions, and a module that the
    // runnable cases do not cover also yields `compile_only` ones. Verifier cases pass through, as
    // do those with both a main and a `; config:` line.
    IMPORT_TO_SEED,
};

struct imported_case {
    GBytes *source;    // For check_source. It has a `; config:` line if the input suggested one.
    char *function;    // The function that it runs; NULL for a whole module.
    bool compile_only; // It has no main: only a finding on it means anything.
};

typedef struct import_result {
    GPtrArray *cases;          // struct imported_case *, the compile_only ones last.
    unsigned runnable;         // How many are not compile_only.
    bool retargeted;           // Its triple or data layout was another.
    bool foreign_architecture; // Its triple was not even x86.
    bool main_skipped; // It is a program, whose main has no case. `verdict` and `detail` say why.
    bool unchanged;    // The one case is the input itself.

    // Where `runnable` is 0: invalid-input or an inconclusive verdict, one of a few short phrases
    // to count by, and the whole message. That of invalid input names the file and the line.
    enum verdict verdict;
    char *reason;
    char *detail;

    unsigned functions, functions_run; // Defined in the input; with a runnable case.
    GPtrArray *skipped;                // For each of the others, "@NAME: why".
    GPtrArray *notes; // Lines for the user, such as "retargeted from aarch64-linux-gnu".
} import_result;

// Takes what read_as_ir gave. Never NULL.
import_result *import_source(const char *name, GBytes *source, enum import_purpose purpose);

// Whether the input is missing, cannot be read or is a damaged pack, as opposed to being of no use.
bool import_was_unreadable(const import_result *result);

void import_result_free(import_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(import_result, import_result_free)

// Called for each input in order, as number `index` of `count`. Returning false stops the import.
typedef bool import_visitor(const char *name, const import_result *result, unsigned index,
                            unsigned count, void *context);

// Imports files, folders and corpus packs, `jobs` inputs at a time. `paths` ends with NULL. An
// input that cannot be used, a missing path or a damaged pack too, is visited with its reason.
void import_tree(const char *const *paths, enum import_purpose purpose, unsigned jobs,
                 import_visitor *visit, void *context);

// The same in a scrambled order, so that a short campaign samples all parts of a large tree.
void import_seeds(const char *const *paths, unsigned jobs, import_visitor *visit, void *context);
