// Turns a reduced reproducer into the test that LLVM's test file lacks.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Everything may be NULL or 0 but the reproducer and, where there is no test, the command.
struct missing_test_request {
    GBytes *reproducer;
    const char *function; // The one that goes wrong; else main, or else the first.
    const char *title;    // The function's new name is made from these words.
    const char *comment;  // Plain lines, such as the counterexample.

    GBytes *test;        // The whole file that the reproducer descends from.
    unsigned run_line;   // Where the RUN line that shows the bug starts; else the first.
    const char *command; // For a whole test's RUN line, such as "opt -passes=gvn" or "llc -O2".

    const char *opt, *llc; // The paths of the baseline's tools, which give the right output.
    const char *right_ir;  // Failing opt: what the baseline makes of the reproducer.
    const char *wrong_ir;  // What the patch makes of it, so that the checks are strict enough.
};

struct missing_test {
    char *text;      // To add to the test, unless it is whole.
    bool is_whole;   // There was no test, or one with no FileCheck or no place for more checks.
    bool has_checks; // For that RUN line. If not, a comment in the text says what to do.
    unsigned before_line; // 0 to append. Else the file ends in checks that must stay last.
};

struct missing_test missing_test_for(const struct missing_test_request *request);
