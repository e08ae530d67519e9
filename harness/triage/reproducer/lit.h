// test.ll: a test for LLVM's lit that fails while the bug is there.
#pragma once

#include "oracles/check/check.h"

// Every such test has this comment.
#define TEST_MARK "; Found by a fuzzer: "

GBytes *lit_test(GBytes *source, const check_result *result, const char *title);
