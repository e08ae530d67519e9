// Looks for a C program on which the matching clang shows a finding's bug.
#pragma once

#include "harness/triage/same_bug.h"

// `source` is a case of that bug, and `config` one under which it fails. Sets *rank to the reach
// that the program proves. NULL where none is found.
c_case *find_c_case(const struct bug_search *search, GBytes *source, const struct config *config,
                    enum reach *rank);
