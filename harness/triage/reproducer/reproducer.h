// Writes a finding's reproducer folder: repro.ll, repro.sh, test.ll and report.md.
#pragma once

#include "harness/triage/triage.h"

// File names and their GBytes, for write_reproducer_files. `versions` is a version_table.
GHashTable *reproducer_files(const finding *found, const GArray *versions, GError **error);

// Writes repro.ll, repro.sh, test.ll and report.md, and the runtime's source where the case needs
// it. To fill the report's table, it checks the case on every installed LLVM, until interrupted.
bool finding_write(const finding *found, const char *folder,
                   const volatile sig_atomic_t *interrupted, GError **error);

// The path of a file in `folder` that finding_write may replace and did not write, or NULL. An
// edited repro.ll may be replaced if it is the `input` of the reduction.
char *foreign_reproducer_file(const char *folder, const char *input);
