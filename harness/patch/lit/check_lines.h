// FileCheck lines for one function of opt's or llc's output, laid out as LLVM's update scripts do.
#pragma once

#include "harness/patch/lit/outline.h"

// Stands for the check prefix in the results.
#define PREFIX_PLACE "\001"

struct check_style {
    unsigned version;     // The file's `UTC_ARGS: --version`.
    bool has_signature;   // Its `--function-signature`.
    bool is_called;       // A call may come first in the output, and must not match the label.
    const char *test;     // The file, whose variables for attributes and metadata are left alone.
    const outline *wrong; // Output that has to fail the checks, or NULL.
};

// Both give NULL if the output lacks the function.
char *ir_check_lines(const outline *output, const char *symbol, const struct check_style *style);
char *assembly_check_lines(const char *output, const char *symbol);
