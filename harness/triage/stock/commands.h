// The command lines with which LLVM's own ("stock") opt and llc, and cc, repeat a check without
// diverge. Arguments are quoted for a shell, and for lit.
#pragma once

#include "oracles/check/check.h"

#define RUNTIME_FILE "diverge_runtime.c"

struct stock_commands {
    GPtrArray *opt;     // The arguments of each run of opt, without files; there may be none.
    char *llc;          // Likewise; NULL where the failure comes before code generation.
    char *link;         // What cc needs after its files; NULL where the program is not run.
    bool needs_runtime; // RUNTIME_FILE is among those files.
    char *environment;  // DV_DEOPT and DV_PATCH, as assignments; NULL where neither is needed.
    bool compares;      // diverge has to compare what opt made with what it was given.
    bool must_reject;   // The case is one that the verifier has to refuse.
};

struct stock_commands stock_commands_for(GBytes *source, const check_result *result);
void stock_commands_clear(struct stock_commands *commands);

// Quotes a word only if a shell would not take it as it is.
char *shell_word(const char *word);

// The status that a shell reports for a program that ends so.
int shell_status(const struct behaviour *behaviour);

// The CPU time within which the compiler, and the compiled program, must finish.
unsigned compile_seconds(void);
unsigned run_seconds(const check_result *result);

// The arguments with which opt loads the plugins, if the configuration uses them; else empty.
char *plugin_arguments(const struct config *config);
