// What the oracles' tests share.
#pragma once

#include "oracles/check/check.h"
#include "tests/support/testing.h"

// As load_llvm, and warms it up as a campaign does.
int load_warm_llvm(void **state);

// `config` is as in a `; config:` line. NULL options are the defaults.
check_result *check_program(const char *text, const char *config,
                            const struct check_options *options);

// The same for a file in tests/oracles/data.
check_result *check_sample(const char *name, const char *config,
                           const struct check_options *options);

// Edits the module, in the child, as a stage starts.
struct fault {
    enum stage stage;
    void (*plant)(LLVMModuleRef module);
};

struct check_options with_fault(const struct fault *fault);

// `words`, if given, must be in the reason.
void assert_verdict(const check_result *result, enum verdict verdict, const char *words);
