#include "harness/campaign/roles/trial.h"

#include "harness/campaign/folder.h"
#include "harness/campaign/reserve.h"
#include "harness/import/import.h"
#include "harness/lane/lane.h"
#include "harness/reduce/novelty.h"
#include "harness/reduce/recheck.h"
#include "harness/triage/store/buckets.h"
#include "ir/case/directives.h"
#include "mutators/engine/mutate.h"
#include "oracles/check/check.h"
#include "support/child.h"
#include "support/error.h"

#include <string.h>

#define MACHINE_VERIFIER "-verify-machineinstrs"

enum {
    MACHINE_VERIFIED_ONE_IN = 24, // It makes code generation several times slower.
    SEED_STEPS = 20000000,
    RECORD_SECONDS = 30,
    SHORT_TIMEOUT_MILLISECONDS = 600,
    SHORT_TIMEOUT_FACTOR = 30,
    MOST_BLOCKS_CREDITED = 500, // The first cases reach what any case would.
    AIMED_BLOCK_WORTH = 20,
    USUAL_YIELD_CASES = 2000,
    TRAP_MICROSECONDS = 3,
    SLOWEST_PARENT_MILLISECONDS = 250,
    PAUSE_MICROSECONDS = 2000000,
};

static bool is_replay(enum origin origin) {
    return origin == ORIGIN_SYNC || origin == ORIGIN_CORPUS;
}

// Cases that were chosen elsewhere stay whether or not they reach anything new here.
static bool is_chosen(enum origin origin) {
    return origin == ORIGIN_SEED || is_replay(origin);
}

// The option goes in the case's own text, so that a finding reproduces from its file alone.
static GBytes *with_machine_verifier(GBytes *source) {
    struct case_header header;
    if (!source_header("case", source, &header, NULL) || !header.has_config ||
        source_is_bitcode(source) || strstr(header.config.flags, MACHINE_VERIFIER))
        return g_bytes_ref(source);
    g_autofree char *flags = g_strjoin(" ", header.config.flags, MACHINE_VERIFIER, NULL);
    if (!config_set(&header.config, "flags", g_strstrip(flags), NULL))
        return g_bytes_ref(source);
    return with_config(source, &header.config);
}

static uint64_t microseconds_of(const check_result *result) {
    uint64_t total = 0;
    for (enum stage stage = 0; stage <= STAGE_RUN; stage++)
        total += result->stage_microseconds[stage];
    return total;
}

// What the case would take once the breakpoints that it tripped are gone.
static unsigned milliseconds_of(const check_result *result, const GArray *blocks) {
    uint64_t total = microseconds_of(result);
    return (total - MIN(total / 8 * 7, (uint64_t)blocks->len * TRAP_MICROSECONDS)) / 1000;
}

static bool would_make_a_parent(const check_result *result, unsigned milliseconds,
                                enum origin origin) {
    return result->verdict == VERDICT_AGREE && result->compared &&
           result->steps <= CAMPAIGN_LIMITS.steps &&
           (is_chosen(origin) || milliseconds <= SLOWEST_PARENT_MILLISECONDS);
}

struct record {
    const char *folder;
    GBytes *source;
    check_result result;
    const struct baseline_answer *answer;
};

static void write_record(void *context, GString *complaint) {
    const struct record *record = context;
    g_autoptr(GError) error = NULL;
    if (buckets_record(record->folder, record->source, &record->result, record->answer, &error))
        return;
    reserve_release(record->folder);
    buckets_record(record->folder, record->source, &record->result, record->answer, NULL);
    g_string_append(complaint, error->message);
}

// In a child, because it parses the case: that can crash, and would leave holes in the heap that
// slow every later fork.
static void store_finding(struct shared_state *shared, GBytes *source, const check_result *result,
                          const struct baseline_answer *answer) {
    on_loaded_llvm(); // It hashes the library once, here and not in every child.
    struct record record = {shared->folder, source, *result, answer};
    struct child_result child = child_run(write_record, &record, RECORD_SECONDS);
    if (!child.finished) {
        child_result_clear(&child);
        record.result.stage = STAGE_PARSE; // Such a case is filed without a look at its IR.
        child = child_run(write_record, &record, RECORD_SECONDS);
    }
    if (!child.finished || child.reply->len > 0) {
        g_autoptr(GError) error = NULL;
        fail_with(&error, "%s", child.finished ? child.reply->str : "recording a finding crashed");
        shared_fail(shared, error);
    }
    child_result_clear(&child);
    shared->finding_changes++;
}

// The baseline is asked about every finding: whatever picked only some would let a frequent old bug
// hide a new one that looks like it. An old finding costs one more check.
static void record_finding(struct shared_state *shared, GBytes *source,
                           const check_result *result) {
    static const enum counter counters[] = {[NOVELTY_NEW] = COUNTER_NEW_FINDINGS,
                                            [NOVELTY_UNDECIDED] = COUNTER_UNDECIDED_FINDINGS,
                                            [NOVELTY_OLD] = COUNTER_OLD_FINDINGS};
    const struct baseline_answer answer = ask_baseline(source, result, ASK_FULLY);
    shared->tally.microseconds[CPU_HARNESS] += recheckers_take_microseconds();
    if (answer.broken) {
        g_autoptr(GError) error = NULL;
        fail_with(&error, "the baseline cannot be used: %s", answer.note);
        store_finding(shared, source, result, NULL);
        shared_fail(shared, error);
    }
    if (answer.novelty == NOVELTY_NEW || !shared->only_new)
        store_finding(shared, source, result, &answer);
    if (answer.novelty != NOVELTY_UNASKED)
        shared->tally.counters[counters[answer.novelty]]++;
    if (answer.novelty == NOVELTY_NEW && shared->fail_fast && shared->triage_percent)
        shared->paused_until = g_get_monotonic_time() + PAUSE_MICROSECONDS;
}

// A run that is about to end needs its findings reduced more than it needs new ones.
static void pause_for_triage(const struct shared_state *shared) {
    const gint64 left = shared->paused_until ? shared->paused_until - g_get_monotonic_time() : 0;
    if (left > 0)
        g_usleep(MIN(left, PAUSE_MICROSECONDS));
}

void save_case(struct shared_state *shared, const char *path, GBytes *source) {
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GError) error = NULL;
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    if (!write_file(path, text, size, &error)) {
        reserve_release(shared->folder);
        write_file(path, text, size, NULL);
        shared_fail(shared, error);
    }
}

// The blocks that the last check was the first to reach, or that no parent reaches yet.
static GArray *take_new_blocks(struct shared_state *shared, coverage *probes) {
    GArray *blocks = coverage_take(probes);
    for (unsigned i = blocks->len; i-- > 0;) {
        uint32_t block = g_array_index(blocks, uint32_t, i);
        shared_reach(shared, block);
        if (shared_is_claimed(shared, block))
            g_array_remove_index_fast(blocks, i);
    }
    return blocks;
}

// In blocks. Those at or near the change that a campaign is aimed at count for many.
static unsigned worth_of(struct shared_state *shared, const GArray *blocks) {
    unsigned worth = blocks->len;
    for (unsigned i = 0; shared->aim.is_set && i < blocks->len; i++)
        worth += AIMED_BLOCK_WORTH * shared_weights(shared)[g_array_index(blocks, uint32_t, i)];
    return worth;
}

static void count_case(struct tally *tally, const check_result *result, enum origin origin) {
    if (is_replay(origin)) {
        tally->counters[origin == ORIGIN_SYNC ? COUNTER_SYNCED : COUNTER_REPLAYED]++;
        return;
    }
    tally->counters[COUNTER_EXECS]++;
    tally->verdicts[result->verdict]++;
    tally->counters[COUNTER_CALL_CASES] += (result->families & ~GENERAL_FAMILIES) != 0;
    tally->counters[COUNTER_MIXED_CASES] +=
        __builtin_popcount(result->families & MIXED_FAMILIES) >= 3;
    if (result->compared) {
        tally->counters[COUNTER_COMPARED]++;
        tally->counters[COUNTER_INSTRUCTIONS] += result->instructions;
    }
}

static void credit_mutators(struct tally *tally, GBytes *source, unsigned new_blocks, bool found) {
    g_autofree char *line = source_directive(source, MUTATIONS_DIRECTIVE);
    g_auto(GStrv) names = g_strsplit(line ? line : "", ",", -1);
    for (char **name = names; *name; name++) {
        struct mutator_yield *yield = tally_mutator(tally, g_strstrip(*name));
        if (!yield || g_strv_contains((const char *const *)name + 1, *name))
            continue;
        yield->tried++;
        yield->new_coverage += new_blocks > 0;
        yield->new_blocks += new_blocks;
        yield->findings += found;
    }
}

// Returns the novelty of struct measured_case. It needs a mean of plain blocks per case; that of
// the preferences is of a compressed reward per microsecond.
static unsigned credit_job(struct job_state *job, unsigned new_blocks, unsigned milliseconds) {
    preferences_credit(&job->preferences, new_blocks,
                       job->making_microseconds +
                           MIN(milliseconds, SLOWEST_PARENT_MILLISECONDS) * UINT64_C(1000));
    double memory = CLAMP(job->preferences.cases * 3 / 8, 1, USUAL_YIELD_CASES);
    job->usual_new_blocks += (new_blocks - job->usual_new_blocks) / memory;
    return (unsigned)(ORDINARY_NOVELTY * new_blocks / MAX(job->usual_new_blocks, 1));
}

static void charge_stages(struct tally *tally, const check_result *result) {
    G_STATIC_ASSERT((int)STAGE_RUN == (int)CPU_RUN);
    uint64_t left = cpu_microseconds_since_last();
    for (enum stage stage = 0; stage <= STAGE_RUN; stage++) {
        uint64_t spent = MIN(result->stage_microseconds[stage], left);
        tally->microseconds[stage] += spent;
        left -= spent;
    }
    tally->microseconds[CPU_HARNESS] += left;
}

// To call a compilation a hang takes as long as a thousand other cases. So after a slow case, slow
// ones are cut short for a while, and are no findings.
static check_result *check_in_time(struct shared_state *shared, GBytes *source,
                                   struct check_options options, enum origin origin) {
    uint64_t now = tally_cpu_microseconds(&shared->tally);
    bool full_timeout =
        is_chosen(origin) || origin == ORIGIN_LANE || now >= shared->short_timeout_until;
    if (!full_timeout)
        options.compile_ms = SHORT_TIMEOUT_MILLISECONDS;
    check_result *result = check_source("case", source, &options);
    uint64_t spent = microseconds_of(result);
    if (full_timeout && spent > SHORT_TIMEOUT_MILLISECONDS * UINT64_C(1000))
        shared->short_timeout_until = now + spent * SHORT_TIMEOUT_FACTOR;
    if (!full_timeout && result->verdict == VERDICT_COMPILER_HANG)
        result->verdict = VERDICT_TOO_LONG;
    return result;
}

// For the functions that the passes changed. Either takes a small part of a compilation's time.
enum { CASE_INPUTS = 48, SEED_INPUTS = 1000 };

static check_result *check_and_record(struct shared_state *shared, GBytes *source, uint64_t hash,
                                      enum origin origin) {
    struct check_options options = check_defaults();
    options.inputs = origin == ORIGIN_LANE   ? SUSPECT_INPUTS
                     : origin == ORIGIN_SEED ? SEED_INPUTS
                                             : CASE_INPUTS;
    if (origin == ORIGIN_SEED)
        options.limits.steps = SEED_STEPS;
    else
        options.limits = CAMPAIGN_LIMITS;
    bool sampled =
        !is_chosen(origin) && origin != ORIGIN_LANE && (hash >> 32) % MACHINE_VERIFIED_ONE_IN == 0;
    g_autoptr(GBytes) checked = sampled ? with_machine_verifier(source) : g_bytes_ref(source);
    check_result *result = check_in_time(shared, checked, options, origin);
    if (verdict_is_finding(result->verdict))
        record_finding(shared, checked, result);
    return result;
}

bool try_suspect(struct shared_state *shared, coverage *probes, GBytes *source) {
    g_autoptr(check_result) result = check_and_record(shared, source, 0, ORIGIN_LANE);
    g_autoptr(GArray) blocks = take_new_blocks(shared, probes);
    if (shared->feedback)
        coverage_rearm(probes, blocks);
    shared->tally.counters[COUNTER_LANE_CASES]++;
    count_case(&shared->tally, result, ORIGIN_LANE);
    charge_stages(&shared->tally, result);
    pause_for_triage(shared);
    return verdict_is_finding(result->verdict);
}

void try_with_driver(struct shared_state *shared, coverage *probes, GBytes *source) {
    g_autoptr(import_result) imported = import_source("case", source, IMPORT_TO_KEEP);
    for (unsigned i = 0; i < imported->runnable; i++)
        try_suspect(shared, probes, ((struct imported_case *)imported->cases->pdata[i])->source);
}

unsigned try_case(struct shared_state *shared, coverage *probes, GBytes *source, uint64_t hash,
                  enum origin origin) {
    g_autoptr(check_result) result = check_and_record(shared, source, hash, origin);
    g_autoptr(GArray) blocks = take_new_blocks(shared, probes);
    unsigned milliseconds = milliseconds_of(result, blocks);
    bool fit = would_make_a_parent(result, milliseconds, origin);
    bool wanted = is_chosen(origin) || (shared->feedback && blocks->len > 0);
    bool kept = fit && wanted && !shared_corpus_is_full(shared);

    // The file comes first: saved coverage must never claim a block for a case that was lost.
    if (kept) {
        g_autofree char *path = corpus_path(shared->folder, hash);
        save_case(shared, path, source);
        for (unsigned i = 0; i < blocks->len; i++)
            shared_claim(shared, g_array_index(blocks, uint32_t, i));
    } else if (shared->feedback && !fit) {
        coverage_rearm(probes, blocks);
    }
    unsigned credit = fit ? MIN(worth_of(shared, blocks), MOST_BLOCKS_CREDITED) : 0;
    unsigned novelty = is_chosen(origin) ? ORDINARY_NOVELTY
                                         : credit_job(shared_own_job(shared), credit, milliseconds);
    shared_own_job(shared)->last_was_kept = kept && !is_chosen(origin);
    if (kept || is_chosen(origin))
        shared_add_case(shared,
                        (struct measured_case){
                            .hash = hash,
                            .size = kept || is_replay(origin) ? g_bytes_get_size(source) : 0,
                            .novelty = novelty,
                            .milliseconds = MIN(milliseconds, UINT8_MAX),
                            .is_parent = kept,
                        });

    count_case(&shared->tally, result, origin);
    if (origin == ORIGIN_MUTANT)
        credit_mutators(&shared->tally, source, credit, verdict_is_finding(result->verdict));
    charge_stages(&shared->tally, result);
    pause_for_triage(shared);
    return credit;
}
