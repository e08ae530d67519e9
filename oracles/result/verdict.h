// The verdicts that a case can get, with the names that users see.
#pragma once

#include <stdbool.h>

enum verdict_kind { KIND_FINE, KIND_FINDING, KIND_INCONCLUSIVE, KIND_ERROR };

#define VERDICTS(X)                                                                                \
    X(AGREE, "agree", KIND_FINE)                                                                   \
    X(WRONG_CODE, "wrong-code", KIND_FINDING)                                                      \
    X(COMPILER_CRASH, "compiler-crash", KIND_FINDING)                                              \
    X(COMPILER_HANG, "compiler-hang", KIND_FINDING)                                                \
    X(INVALID_OUTPUT, "invalid-output", KIND_FINDING)                                              \
    X(VERIFIER_MISMATCH, "verifier-mismatch", KIND_FINDING)                                        \
    X(UNDEFINED, "undefined", KIND_INCONCLUSIVE)                                                   \
    X(NONDETERMINISTIC, "nondeterministic", KIND_INCONCLUSIVE)                                     \
    X(UNSUPPORTED, "unsupported", KIND_INCONCLUSIVE)                                               \
    X(TOO_LONG, "too-long", KIND_INCONCLUSIVE)                                                     \
    X(INVALID_INPUT, "invalid-input", KIND_ERROR)

enum verdict {
#define X(id, name, kind) VERDICT_##id,
    VERDICTS(X)
#undef X
        VERDICT_COUNT
};

const char *verdict_name(enum verdict verdict);
enum verdict_kind verdict_kind(enum verdict verdict);
bool verdict_from_name(const char *name, enum verdict *verdict);

static inline bool verdict_is_finding(enum verdict verdict) {
    return verdict_kind(verdict) == KIND_FINDING;
}
