// A case's table of versions: its verdict on the loaded LLVM and on each installed one.
#pragma once

#include "oracles/check/check.h"
#include "support/fields.h"

#include <signal.h>

struct version_row {
    char *llvm; // "22.1.8".
    json_int_t major;
    char *build; // Its llvm_build if it is a private build, one that is not installed; else empty.
    enum verdict verdict;
    char *reason;
    bool flaky;  // It did not fail every time.
    bool broken; // The check could not run.
};

// An empty GArray of struct version_row, which owns their text.
GArray *version_table_new(void);

// A row for each of libraries_to_compare. Wrong code is run several times, and counts if it fails
// once. When `interrupted`, which may be NULL, is set, the table is empty: the signal may have
// reached any of the checks.
GArray *version_table(GBytes *source, const volatile sig_atomic_t *interrupted);

// Adds the row for what this process has seen itself.
void add_loaded_version(GArray *table, const check_result *result, bool flaky);

// Whether the verdict is `agree` or a finding.
bool verdict_is_decisive(enum verdict verdict);

// The loaded LLVM's llvm_build if it is a private build; else empty.
const char *loaded_private_build(void);

// "22.1.8", or "22.1.8 (private build 0123456789abcdef)".
char *llvm_label(const char *version, const char *private_build);

extern const struct field_type verdict_field;  // enum verdict.
extern const struct field_type versions_field; // GArray *, as above.
