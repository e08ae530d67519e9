// The findings of `diverge patch`, as its answer gives them.
#pragma once

#include "harness/patch/tests.h"

struct finding_counts {
    unsigned new, undecided;
};

// Appends a paragraph for each finding of the campaign that the baseline does not have, and writes
// missing-test.ll beside the reproducer of each that is reduced.
bool describe_findings(const char *folder, const patch_tests *tests, GString *out,
                       struct finding_counts *counts, GError **error);
