#include "harness/reduce/failure.h"

#include <string.h>
#include <xxhash.h>

// Outer frames say how the faulty code was reached, which a smaller case may change.
enum { SIGNATURE_FRAMES = 2 };

static uint64_t mix(uint64_t hash, const char *text) {
    return text ? XXH3_64bits_withSeed(text, strlen(text), hash) : hash + 1;
}

static uint64_t signature_of(const check_result *result) {
    if (result->verdict == VERDICT_WRONG_CODE)
        return 0;
    uint64_t hash = mix(0, result->pass);
    if (result->verdict == VERDICT_COMPILER_HANG)
        return hash;
    hash = mix(hash, result->message);
    for (unsigned i = 0; i < MIN(result->stack->len, SIGNATURE_FRAMES); i++)
        hash = mix(hash, result->stack->pdata[i]);
    return hash;
}

enum failure_side side_of(const check_result *result) {
    switch (result->optimized_verdict) {
    case VERDICT_AGREE:
        return SIDE_BACK_END;
    case VERDICT_WRONG_CODE:
    case VERDICT_UNDEFINED: // The passes were given a defined program.
        return SIDE_MIDDLE_END;
    default:
        return SIDE_UNKNOWN;
    }
}

struct failure failure_of(const check_result *result) {
    struct failure failure = {
        .verdict = result->verdict,
        .stage = result->stage,
        .signature = signature_of(result),
    };
    if (result->verdict == VERDICT_WRONG_CODE) {
        failure.side = side_of(result);
        failure.hangs_at_run_time = result->actual.ending == ENDED_BY_HANG;
    }
    return failure;
}

bool failure_matches(const struct failure *wanted, const struct failure *found) {
    return found->verdict == wanted->verdict && found->stage == wanted->stage &&
           (found->side == wanted->side || wanted->side == SIDE_UNKNOWN) &&
           found->signature == wanted->signature &&
           (wanted->hangs_at_run_time || !found->hangs_at_run_time);
}
