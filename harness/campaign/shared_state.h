// The shared memory of one node's processes (roles/roles.h): settings, counts, coverage and queued
// seeds. Any process may be killed at any moment, so there are no locks, only atomic operations.
#pragma once

#include "harness/baseline/answer.h"
#include "harness/campaign/measurement.h"
#include "harness/campaign/tally.h"
#include "ir/case/config.h"
#include "ir/libllvm/plugins.h"
#include "mutators/core/preferences.h"

#include <limits.h>

enum {
    JOB_LIMIT = 1024,
    AFL_INPUT_LIMIT = 1 << 20, // AFL++ truncates a longer input.
    CASE_SLOTS = 1 << 19,
    RECENT_SLOTS = 1 << 20,
    OFFER_SLOTS = 8,
};

// Where the driver's children find what it shares with them.
enum { STATE_DESCRIPTOR = 190, CODE_DESCRIPTOR, PLUGIN_DESCRIPTOR };
#define JOB_VARIABLE "DIVERGE_JOB"

enum origin {
    ORIGIN_SYNC,   // afl-fuzz brought it from another node's queue.
    ORIGIN_CORPUS, // In the corpus, but not yet measured on this LLVM.
    ORIGIN_SEED,
    ORIGIN_FRESH, // From the generator or csmith.
    ORIGIN_MUTANT,
    ORIGIN_LANE, // It has failed in the fast lane.
};

// One afl-fuzz, with its worker and its producer.
struct job_state {
    char instance[32];          // Its name to AFL++.
    uint32_t starting_count;    // How many inputs it was started with.
    _Atomic uint32_t producers; // How many have started.
    _Atomic uint64_t answers;   // Cases from the producer that the worker has dealt with.
    // A case is being made. A new producer that finds it set knows of a crash.
    _Atomic bool producing;
    _Atomic bool retired;                 // The worker ended it on purpose.
    _Atomic uint64_t proposal;            // The hash of the producer's last case,
    _Atomic enum origin origin;           // where that came from,
    _Atomic uint64_t making_microseconds; // and what it cost.
    // The producer records its random choices here, and the worker records how they paid. They take
    // turns, so this needs no lock.
    struct preferences preferences;
    double usual_new_blocks; // The recent mean of new blocks for each case.
    bool last_was_kept;      // The last case was a new one, and joined the corpus.
};

struct case_slot {
    _Atomic uint64_t hash;
    _Atomic uint32_t serial; // From 1, in order of arrival; 0 until `measured` is filled in.
    struct measured_case measured;
};

struct offer {
    enum origin origin;
    uint32_t size;
    char text[AFL_INPUT_LIMIT];
};

// For `diverge patch`.
struct aim_state {
    bool is_set;
    bool has_tests;   // Only the fast lane runs, on mutants of the patch's tests.
    bool only_checks; // The builds have the same code, so the tests are checked but not mutated.
    bool is_wide;     // Nearly any machine code differs, as between two releases.
    bool can_watch;   // It is safe to skip the baseline for a case that ran no changed block.
    _Atomic unsigned idle_jobs; // How many jobs have nothing left to do.
};

struct shared_state {
    size_t layout_size;
    char folder[PATH_MAX], library[PATH_MAX];
    char plugins[MOST_PLUGINS][PATH_MAX]; // The unused ones are empty.
    // A file that lists the user's seeds, each path ending in a NUL. May be empty.
    char seed_list[PATH_MAX];
    unsigned families, jobs, triage_percent;
    bool feedback;
    // The baseline's file, or empty. shared_join chooses it.
    char baseline[PATH_MAX], baseline_version[BUILD_NAME_SIZE], baseline_build[BUILD_NAME_SIZE];
    bool only_new, fail_fast; // As in struct campaign_options.
    uint64_t seed;
    char passes[sizeof(struct config){0}.passes]; // The only pipeline to run; or empty.
    struct aim_state aim;

    struct tally tally;
    uint64_t starting_microseconds[CPU_PART_COUNT]; // What earlier runs had used.
    _Atomic uint64_t finding_changes;
    _Atomic int64_t paused_until; // Until this monotonic time, the workers leave the CPU to triage.
    // Until the campaign has used this many CPU microseconds, slow compilations are cut short.
    _Atomic uint64_t short_timeout_until;
    _Atomic int64_t hurry_until; // The monotonic time at which the run ends, once that is near.
    _Atomic bool has_hurried;    // Triage has needed all the time that was left.
    _Atomic bool closing;        // The time is nearly up.
    _Atomic bool failing, failed;
    char failure[1024];
    struct job_state job_states[JOB_LIMIT];

    _Atomic uint32_t case_count, corpus_count;
    _Atomic uint64_t corpus_bytes;
    struct case_slot cases[CASE_SLOTS];
    _Atomic uint32_t recent[RECENT_SLOTS];

    _Atomic uint64_t offered, taken;
    struct offer offers[OFFER_SLOTS];

    uint32_t block_count;
    _Atomic uint32_t reached_count;
    // Three tables: a bit for each block that any case has reached, a bit for each that a parent
    // reaches (it is then "claimed"), and shared_weights.
    _Atomic uint8_t bitmaps[];
};

struct shared_state *shared_new(uint32_t block_count, int *descriptor, GError **error);

// For the driver's children: maps the shared state, loads its LLVM, and leaves the signals that end
// a campaign to the driver. Exits on failure.
struct shared_state *shared_join(void);
struct job_state *shared_own_job(struct shared_state *shared);

// Tells the driver that the campaign cannot go on, and why; then exits.
_Noreturn void shared_fail(struct shared_state *shared, const GError *error);

void shared_restore(struct shared_state *shared, const measurement *measured);
measurement *shared_measurement(const struct shared_state *shared);

// Marks a block as reached, and returns whether that is new.
bool shared_reach(struct shared_state *shared, uint32_t block);
void shared_claim(struct shared_state *shared, uint32_t block);
bool shared_is_claimed(const struct shared_state *shared, uint32_t block);

// An enum change_weight for each block; all 0 without an aim.
uint8_t *shared_weights(struct shared_state *shared);

// NULL for a case that has not been measured.
const struct case_slot *shared_find_case(const struct shared_state *shared, uint64_t hash);
void shared_add_case(struct shared_state *shared, struct measured_case measured);
bool shared_corpus_is_full(const struct shared_state *shared);

// Whether the hash is among the last million or so that were asked about.
bool shared_seen_recently(struct shared_state *shared, uint64_t hash);

// A queue of cases from the one seed loader to the producers. Offering waits for room.
void shared_offer(struct shared_state *shared, GBytes *source, enum origin origin);
GBytes *shared_take_offer(struct shared_state *shared, enum origin *origin);

// Adds the CPU time that this process has used since the last call to `part`, and returns it.
uint64_t shared_charge(struct shared_state *shared, enum cpu_part part);

// Whether `part` has used, in this run, less than `credit_seconds` plus `percent` of all CPU time.
bool shared_within_share(const struct shared_state *shared, enum cpu_part part, unsigned percent,
                         unsigned credit_seconds);
