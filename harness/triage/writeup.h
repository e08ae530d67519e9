// report.md: a bug report in the form that LLVM's maintainers ask of fuzzers.
#pragma once

#include "harness/triage/triage.h"
#include "support/files.h"

// `versions` is a version_table.
GBytes *bug_report(const finding *found, const json_t *versions);
