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

bool violation_is_by_poison(const counterexample *example) {
    return example->violation == VIOLATION_UNDEFINED || example->violation == VIOLATION_POISON;
}

struct failure failure_of(const check_result *result) {
    struct failure failure = {
        .verdict = result->verdict,
        .stage = result->stage,
        .signature = signature_of(result),
    };
    if (result->example) {
        failure.side = SIDE_MIDDLE_END;
        failure.is_violation = true;
        failure.is_in_main = g_str_equal(result->example->function, "main");
        failure.is_by_poison = violation_is_by_poison(result->example);
    } else if (result->verdict == VERDICT_WRONG_CODE) {
        failure.side = side_of(result);
        failure.hangs_at_run_time = result->actual.ending == ENDED_BY_HANG;
    }
    return failure;
}

bool failure_matches(const struct failure *wanted, const struct failure *found) {
    if (wanted->is_violation || found->is_violation)
        return wanted->is_violation && found->is_violation &&
               (wanted->is_in_main ||
                (!found->is_in_main && (wanted->is_by_poison || !found->is_by_poison)));
    return found->verdict == wanted->verdict && found->stage == wanted->stage &&
           (found->side == wanted->side || wanted->side == SIDE_UNKNOWN) &&
           found->signature == wanted->signature &&
           (wanted->hangs_at_run_time || !found->hangs_at_run_time);
}

static bool names_main(GBytes *source) {
    static const char name[] = "@main(";
    return source_is_bitcode(source) ||
           memmem(g_bytes_get_data(source, NULL), g_bytes_get_size(source), name, strlen(name));
}

check_result *check_for_failure(const char *name, GBytes *source, struct check_options options,
                                const struct failure *wanted) {
    options.refines = wanted->is_violation;
    if (wanted->is_violation)
        options.last_stage = STAGE_OPTIMIZE;
    // Searched inputs might show another bug in a function that main calls.
    if (wanted->is_in_main && names_main(source))
        options.inputs = 0;
    return check_source(name, source, &options);
}
