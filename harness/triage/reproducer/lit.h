// test.ll: a test for LLVM's lit that fails while the bug is there.
#pragma once

#include "harness/triage/violation/excess.h"

// Every such test has this comment.
#define TEST_MARK "; Found by a fuzzer: "

// `extra` may be NULL.
GBytes *lit_test(GBytes *source, const check_result *result, const excess *extra,
                 const char *title);

// A counterexample as comment lines with this key; empty for NULL.
#define EXAMPLE_KEY "counterexample"
char *example_comments(const counterexample *example);
