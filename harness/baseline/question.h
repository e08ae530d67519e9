// Asks whether an LLVM gets right what another got wrong. The process under test writes the
// question, and one that has loaded the baseline answers it.
#pragma once

#include "harness/baseline/answer.h"
#include "oracles/check/check.h"

struct question {
    GBytes *source;
    struct config config;
    // The failure.
    enum verdict verdict;
    enum stage stage;
    const char *function; // The function that has a counterexample, or NULL.
    // As in struct check_options.
    unsigned inputs;
    uint8_t garbage;
};

json_t *question_to_json(const struct question *question);

// The reply is {"answer": answer_to_json, "unreadable": whether the case did not even parse}. Any
// other request is answered with {"llvm": version, "build": llvm_build}.
json_t *reply_to_question(const json_t *question);
