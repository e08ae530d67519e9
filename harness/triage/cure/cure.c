#include "harness/triage/cure/cure.h"

#include "harness/triage/cure/probe.h"

enum {
    SPARE_INPUTS = 500,
    SPARE_COMPILE_MS = 15,
    QUICK_RUN_MS = 30,
    SLOWDOWN = 4,
    TRACE_MS = 5000,
    TRAPS_A_MILLISECOND = 20,
};

struct failing_case failing_case_of(GBytes *source, const check_result *result,
                                    const struct check_options *check) {
    struct failing_case failing = {source, result, *check};
    struct check_options *quick = &failing.check;
    const struct failure failure = failure_of(result);
    const struct refinement_counts *needed = &result->refinement;
    const uint64_t *spent = result->stage_microseconds;
    quick->config = &result->config;
    quick->interpret_optimized = false;
    quick->keep_optimized = true; // It shows that the passes have ended.
    quick->keep_object = is_bad_machine_code(result);
    // Without machine code, only refinement calls it a failure that the passes left main undefined.
    quick->refines = failure.is_violation || result->optimized_verdict == VERDICT_UNDEFINED;
    quick->inputs =
        failure.is_violation && !failure.is_in_main
            ? MIN(check->inputs, (2 * needed->inputs + SPARE_INPUTS) * MAX(needed->functions, 1))
            : 0;
    quick->last_stage = failure.side == SIDE_MIDDLE_END ? STAGE_OPTIMIZE : result->stage;
    // A changed LLVM often loops, and so does the code that it makes.
    quick->compile_ms =
        SPARE_COMPILE_MS + SLOWDOWN * (spent[STAGE_OPTIMIZE] + spent[STAGE_CODEGEN]) / 1000;
    quick->run_ms = MIN(check->run_ms, QUICK_RUN_MS);
    if (result->steps)
        quick->limits.steps = MIN(check->limits.steps, SLOWDOWN * result->steps + 10000);
    return failing;
}

bool may_have_cure(const check_result *result) {
    return result->verdict == VERDICT_WRONG_CODE || result->verdict == VERDICT_INVALID_OUTPUT;
}

bool is_bad_machine_code(const check_result *result) {
    return result->verdict == VERDICT_INVALID_OUTPUT && result->stage == STAGE_CODEGEN;
}

bool is_right(const check_result *result) {
    return result->verdict == VERDICT_AGREE ||
           (result->verdict == VERDICT_UNSUPPORTED && result->stage == STAGE_CODEGEN &&
            !result->steps && result->refinement.refined == result->refinement.functions);
}

static enum run_outcome outcome_of(const struct failing_case *failing, const check_result *result) {
    const struct failure failure = failure_of(failing->result);
    if (result->verdict == failure.verdict)
        return RUN_FAILS;
    if (result->verdict == VERDICT_AGREE)
        return RUN_PASSES;
    if (verdict_kind(result->verdict) != KIND_INCONCLUSIVE || result->verdict == VERDICT_TOO_LONG)
        return RUN_UNCLEAR;
    if (is_bad_machine_code(failing->result))
        return result->object ? RUN_PASSES : RUN_UNCLEAR;
    const bool needs_no_main =
        failure.is_violation ? !failure.is_in_main : failure.verdict != VERDICT_WRONG_CODE;
    return needs_no_main && result->stage == STAGE_OPTIMIZE && result->optimized &&
                   result->refinement.refined == result->refinement.functions
               ? RUN_PASSES
               : RUN_UNCLEAR;
}

bool is_cured_by(const struct failing_case *failing, struct branch branch) {
    g_autoptr(check_result) result = check_without_branch(failing->source, &failing->check, branch);
    return outcome_of(failing, result) == RUN_PASSES;
}

// The machine verifier's own branches would look like cures, so it is off while they are watched.
static enum run_outcome watch_unverified(const struct failing_case *failing, GBytes *source,
                                         struct check_options check, const GArray *watched,
                                         GArray *hits) {
    struct config config = *check.config;
    g_autoptr(GRegex) verifier = g_regex_new("--?verify-machineinstrs\\S*", G_REGEX_RAW, 0, NULL);
    g_autofree char *flags = g_regex_replace_literal(verifier, config.flags, -1, 0, "", 0, NULL);
    g_strlcpy(config.flags, g_strstrip(flags), sizeof config.flags);
    check.config = &config;
    check.verify_machine_code = false;
    check_result_free(check_watching(source, &check, watched, hits));
    g_autoptr(check_result) result = check_source("case", source, &failing->check);
    return outcome_of(failing, result);
}

enum run_outcome run_watching(const struct failing_case *failing, GBytes *source,
                              const GArray *watched, GArray *hits) {
    struct check_options patient = failing->check;
    patient.compile_ms += watched ? watched->len / TRAPS_A_MILLISECOND : TRACE_MS;
    if (is_bad_machine_code(failing->result))
        return watch_unverified(failing, source, patient, watched, hits);
    g_autoptr(check_result) result = check_watching(source, &patient, watched, hits);
    return outcome_of(failing, result);
}

enum run_outcome count_branches(const struct failing_case *failing, GBytes *source,
                                const GArray *branches, unsigned *takes) {
    g_autoptr(GArray) watched = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < branches->len; i++) {
        const struct branch branch = g_array_index(branches, struct branch, i);
        uint32_t ends[] = {branch.jump, 0};
        if (!branch_target(branch, &ends[1]))
            return RUN_UNCLEAR;
        g_array_append_vals(watched, ends, 2);
    }
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(uint32_t));
    const enum run_outcome outcome = run_watching(failing, source, watched, hits);
    g_autoptr(GHashTable) ran = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < hits->len; i++)
        g_hash_table_add(ran, GUINT_TO_POINTER(g_array_index(hits, uint32_t, i)));
    for (size_t i = 0; i < branches->len; i++) {
        const uint32_t *ends = &g_array_index(watched, uint32_t, 2 * i);
        takes[i] += g_hash_table_contains(ran, GUINT_TO_POINTER(ends[0])) &&
                    g_hash_table_contains(ran, GUINT_TO_POINTER(ends[1]));
    }
    return outcome;
}
