// The child of a check: takes a case through every stage, and tells the report how it goes.
#pragma once

#include "oracles/check/check.h"
#include "oracles/native/execute.h"

struct job {
    const char *name;
    GBytes *source;
    const struct config *config;
    enum verifier_expectation expectation;
    const char *rule;
    const struct check_options *options;
    struct capture *capture;
    bool is_resident; // The child has checked other cases, or may go on to.
};

// Enters the sandbox, with room for a program that holds this much memory.
bool confine_for(uint64_t memory);

_Noreturn void run_stages(const struct job *job);
