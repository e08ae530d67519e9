// report.md: a bug report in the form that LLVM's maintainers ask of fuzzers.
#pragma once

#include "harness/triage/triage.h"

// Every such report has these words.
#define REPORT_MARK "A fuzzer, diverge "

// `versions` is a version_table.
GBytes *bug_report(const finding *found, const GArray *versions);
