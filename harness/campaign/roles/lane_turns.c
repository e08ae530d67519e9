#include "harness/campaign/roles/lane_turns.h"

#include "harness/baseline/compiler.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/roles/trial.h"
#include "harness/lane/lane.h"
#include "ir/case/source.h"
#include "support/child.h"

#include <math.h>
#include <xxhash.h>

enum {
    BURST_MICROSECONDS = 120000,
    MEMORY_MICROSECONDS = 20000000,
    FINDING_REWARD = 300, // In blocks.
    MOST_REWARD = 500,    // Of one case or burst: the first reach what any would.
    WAITING_PROGRAMS = 256,
    STORED_PARENTS = 50000,
    PARENTS_READ_AT_ONCE = 100,
    LISTING_SECONDS = 120,
    SEEDED_SLICING_PERCENT = 20,
};

#define AIMED_SHARE 0.8

struct lane_turns {
    struct shared_state *shared;
    struct lane_options options;
    struct lane_aim aim;
    lane *fast;
    struct rng rng;
    double credit; // Microseconds that the lane is owed.
    struct recent_yield own, programs;
    GQueue waiting;     // Programs that the corpus has taken, to take parents from.
    GPtrArray *unread;  // Paths of stored parents,
    GHashTable *listed; // and all that have been among them.
    gint64 next_listing;
};

static void add_user_seeds(lane_turns *turns) {
    g_autofree char *paths = NULL;
    size_t size = 0;
    if (*turns->shared->seed_list)
        g_file_get_contents(turns->shared->seed_list, &paths, &size, NULL);
    for (size_t at = 0; at < size; at += strlen(paths + at) + 1)
        lane_add_seeds(turns->fast, paths + at, LINEAGE_USER);
}

static bool take_aim(lane_turns *turns, GError **error) {
    struct shared_state *shared = turns->shared;
    turns->aim = (struct lane_aim){
        baseline_compiler_start(error), shared_weights(shared),
        shared->aim.can_watch ? differing_blocks(shared_weights(shared), shared->block_count)
                              : NULL,
        shared->aim.only_checks, shared->aim.is_wide};
    turns->options.aim = &turns->aim;
    turns->options.keeps_passes = true;
    return turns->aim.baseline >= 0;
}

lane_turns *lane_turns_new(struct shared_state *shared, GError **error) {
    lane_turns *turns = g_new0(lane_turns, 1);
    const char *instance = shared_own_job(shared)->instance;
    turns->shared = shared;
    turns->rng.state = XXH3_64bits_withSeed(instance, strlen(instance), shared->seed);
    turns->options = (struct lane_options){rng_next(&turns->rng), .feedback = shared->feedback};
    turns->options.families = shared->aim.has_tests ? 0 : shared->families;
    turns->options.passes = *shared->passes ? shared->passes : NULL;
    if ((shared->aim.is_set && !take_aim(turns, error)) ||
        !(turns->fast = lane_new(&turns->options, error))) {
        g_free(turns);
        return NULL;
    }
    turns->unread = g_ptr_array_new();
    turns->listed = g_hash_table_new(g_str_hash, g_str_equal);
    add_user_seeds(turns);
    turns->credit = lane_has_work(turns->fast, LINEAGE_USER) ? BURST_MICROSECONDS : 0;
    return turns;
}

double lane_share(struct recent_yield fast, struct recent_yield programs, bool is_seeded) {
    const double own = fast.reward / MAX(fast.microseconds, 1);
    const double both = own + programs.reward / MAX(programs.microseconds, 1);
    const double share = both > 0 ? own / both : 0.5;
    return is_seeded ? CLAMP(share, 0.5, 0.75) : CLAMP(share, 0.4, 0.5);
}

static void note_yield(struct recent_yield *yield, double reward, double microseconds) {
    const double kept = exp(-microseconds / MEMORY_MICROSECONDS);
    yield->reward = yield->reward * kept + reward;
    yield->microseconds = yield->microseconds * kept + microseconds;
}

// Those of earlier runs, and of other jobs and nodes.
static void read_stored_parents(lane_turns *turns) {
    if (g_get_monotonic_time() >= turns->next_listing) {
        turns->next_listing = g_get_monotonic_time() + LISTING_SECONDS * G_TIME_SPAN_SECOND;
        g_autoptr(GPtrArray) paths = lane_files(turns->shared->folder);
        for (unsigned i = 0; i < paths->len; i++) {
            if (g_hash_table_contains(turns->listed, paths->pdata[i]))
                continue;
            g_hash_table_add(turns->listed, paths->pdata[i]);
            g_ptr_array_add(turns->unread, g_steal_pointer(&paths->pdata[i]));
        }
    }
    for (unsigned i = 0; i < PARENTS_READ_AT_ONCE && turns->unread->len; i++) {
        const char *path =
            g_ptr_array_steal_index_fast(turns->unread, rng_below(&turns->rng, turns->unread->len));
        g_autoptr(GBytes) source = source_read(path, NULL);
        if (source)
            lane_add_parent(turns->fast, source);
    }
}

static void take_parents(lane_turns *turns, GBytes *latest) {
    read_stored_parents(turns);
    // Slicing takes a tenth as long as a burst, and the user's seeds leave few turns for these.
    if (lane_has_work(turns->fast, LINEAGE_USER) &&
        !rng_percent(&turns->rng, SEEDED_SLICING_PERCENT))
        return;
    g_autoptr(GBytes) kept = g_queue_pop_head(&turns->waiting);
    lane_add_program(turns->fast, kept ? kept : latest, turns->shared->families);
}

// The file comes first, as for the corpus.
static void store_parent(struct shared_state *shared, const struct new_parent *parent) {
    if (shared->tally.counters[COUNTER_LANE_PARENTS] >= STORED_PARENTS)
        return;
    g_autofree char *path =
        lane_path(shared->folder, case_hash(g_bytes_get_data(parent->source, NULL),
                                            g_bytes_get_size(parent->source)));
    save_case(shared, path, parent->source);
    shared->tally.counters[COUNTER_LANE_PARENTS]++;
    for (unsigned i = 0; i < parent->blocks->len; i++)
        shared_claim(shared, g_array_index(parent->blocks, uint32_t, i));
}

static void count_burst(struct tally *tally, const struct lane_counts *counts) {
    tally->counters[COUNTER_LANE_MUTANTS] += counts->mutants;
    tally->counters[COUNTER_LANE_CHANGED] += counts->changed;
    tally->counters[COUNTER_LANE_COMPARED] += counts->compared;
    tally->counters[COUNTER_LANE_DIFFERING] += counts->differing;
    tally->microseconds[CPU_OPTIMIZE] += counts->baseline_microseconds;
    tally->counters[COUNTER_LANE_INPUTS] += counts->inputs;
    tally->counters[COUNTER_LANE_FAILURES] += counts->failures;
    tally->counters[COUNTER_MUTATOR_CRASHES] += counts->own_crashes;
    uint64_t left = cpu_microseconds_since_last();
    const uint64_t spent[CPU_PART_COUNT] = {[CPU_MUTATE] = counts->mutate_microseconds,
                                            [CPU_OPTIMIZE] = counts->optimize_microseconds,
                                            [CPU_INTERPRET] = counts->interpret_microseconds};
    for (enum cpu_part part = 0; part < CPU_PART_COUNT; part++) {
        tally->microseconds[part] += MIN(spent[part], left);
        left -= MIN(spent[part], left);
    }
    tally->microseconds[CPU_HARNESS] += left;
}

// Returns its reward.
static unsigned run_lane(lane_turns *turns, coverage *probes) {
    struct shared_state *shared = turns->shared;
    turns->options.probes = probes;
    g_autoptr(lane_result) result = lane_run(turns->fast, BURST_MICROSECONDS);
    unsigned reward = 0;
    for (unsigned i = 0; i < result->blocks->len; i++)
        reward += shared_reach(shared, g_array_index(result->blocks, uint32_t, i));
    for (unsigned i = 0; i < result->parents->len; i++)
        store_parent(shared, &g_array_index(result->parents, struct new_parent, i));
    count_burst(&shared->tally, &result->counts);
    if (shared_own_job(shared) == shared->job_states) // Every job checks them all.
        shared->tally.counters[COUNTER_LANE_SEEDS_CHECKED] += result->counts.seeds_checked;
    for (unsigned i = 0; i < result->suspects->len; i++) {
        const struct suspect_case *suspect =
            &g_array_index(result->suspects, struct suspect_case, i);
        if (suspect->needs_run)
            try_with_driver(shared, probes, suspect->source);
        else if (try_suspect(shared, probes, suspect->source) && suspect->is_new)
            reward += FINDING_REWARD;
    }
    return reward;
}

void lane_take_turn(lane_turns *turns, coverage *probes, const struct program_turn *program) {
    struct shared_state *shared = turns->shared;
    if (program->was_kept && turns->waiting.length < WAITING_PROGRAMS)
        g_queue_push_tail(&turns->waiting, g_bytes_ref(program->source));
    // Without feedback only the programs earn anything, and so the share stays at its floor.
    note_yield(&turns->programs, shared->feedback ? MIN(program->new_blocks, MOST_REWARD) : 1,
               program->microseconds);
    const double share =
        shared->aim.is_set && !shared->aim.is_wide
            ? AIMED_SHARE
            : lane_share(turns->own, turns->programs, lane_has_work(turns->fast, LINEAGE_USER));
    turns->credit += program->microseconds * share / (1 - share);
    while (turns->credit >= BURST_MICROSECONDS) {
        const uint64_t start = cpu_microseconds_with_children();
        take_parents(turns, program->source);
        const unsigned reward = run_lane(turns, probes);
        const uint64_t spent = cpu_microseconds_with_children() - start;
        shared->tally.counters[COUNTER_LANE_MICROSECONDS] += spent;
        note_yield(&turns->own, shared->feedback ? MIN(reward, MOST_REWARD) : 0, spent);
        turns->credit = lane_is_idle(turns->fast) ? 0 : turns->credit - spent;
    }
}

void lane_run_alone(lane_turns *turns, coverage *probes) {
    while (!lane_is_idle(turns->fast)) {
        const uint64_t start = cpu_microseconds_with_children();
        run_lane(turns, probes);
        turns->shared->tally.counters[COUNTER_LANE_MICROSECONDS] +=
            cpu_microseconds_with_children() - start;
    }
}
