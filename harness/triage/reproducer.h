// All the files that explain a finding.
#pragma once

#include "harness/triage/triage.h"
#include "support/files.h"

// File names and their GBytes, for write_reproducer_files. `versions` is a version_table.
GHashTable *reproducer_files(const finding *found, const json_t *versions, GError **error);
