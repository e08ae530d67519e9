// Checks a case while watching or changing LLVM's code. Both happen in the child of the check, and
// only while passes or the code generator run, so the verifier and the interpreter are not touched.
// A process that measures coverage cannot use this: its code is shared.
#pragma once

#include "harness/triage/cure/branch.h"
#include "oracles/check/check.h"

// As check_warm_up and check_keep_child, with a child that also serves the checks below.
void probe_keep_child(void);

// Appends to `hits` those of the `watched` instructions that ran, in the order in which each first
// did. All are offsets (uint32_t). NULL watches the start of every block.
check_result *check_watching(GBytes *source, const struct check_options *options,
                             const GArray *watched, GArray *hits);

// Checks the case on an LLVM that never takes this branch. A crash or a hang is not examined.
check_result *check_without_branch(GBytes *source, const struct check_options *options,
                                   struct branch branch);
