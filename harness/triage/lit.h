// test.ll: a test for LLVM's lit that fails while the bug is there.
#pragma once

#include "oracles/check.h"

GBytes *lit_test(GBytes *source, const check_result *result, const char *title);
