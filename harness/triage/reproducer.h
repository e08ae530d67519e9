// All the files that explain a finding.
#pragma once

#include "harness/triage/triage.h"

// File names and their GBytes, for write_reproducer_files. `versions` is a version_table.
GHashTable *reproducer_files(const finding *found, const GArray *versions, GError **error);

// The path of a file in `folder` that finding_write may replace and did not write, or NULL. An
// edited repro.ll may be replaced if it is the `input` of the reduction.
char *foreign_reproducer_file(const char *folder, const char *input);
