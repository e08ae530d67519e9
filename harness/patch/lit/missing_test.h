// Turns a reduced reproducer into the test that LLVM's test file lacks.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The reproducer is required, and so is `command` if there is no `test`. The rest may be NULL or 0.
struct missing_test_request {
    GBytes *reproducer;
    const char *function; // The one that goes wrong; else main, or else the first.
    const char *title;    // The function's new name is made from these words.
    const char *comment;  // Plain lines, such as the counterexample.

    GBytes *test;        // The whole file that the reproducer descends from.
    unsigned run_line;   // Where the RUN line that shows the bug starts; else the first.
    const char *command; // For a whole test's RUN line, such as "opt -passes=gvn" or "llc -O2".

    const char *opt, *llc; // The paths of the baseline's tools, which give the right output.
    // What the baseline makes of the reproducer. It is used if there is no `opt`.
    const char *right_ir;
    const char *wrong_ir; // What the patch makes of it, so that the checks are strict enough.
};

struct missing_test {
    char *text; // To add to the test, unless it is whole.
    // It is a test of its own: there was no test file, or none that can take more checks.
    bool is_whole;
    bool has_checks; // If false, a comment in the text says how to make the checks.
    // Where to insert it, if the file ends in checks that must stay last. 0 means append.
    unsigned before_line;
};

struct missing_test missing_test_for(const struct missing_test_request *request);
