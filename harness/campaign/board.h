// The live state that one node's processes share. Any of them may be killed at any moment, so it
// holds no locks: only counters, flags and tables that are filled by atomic operations.
#pragma once

#include "harness/campaign/measurement.h"
#include "harness/campaign/tally.h"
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
enum { BOARD_DESCRIPTOR = 190, CODE_DESCRIPTOR, PLUGIN_DESCRIPTOR };
#define JOB_VARIABLE "DIVERGE_JOB"

enum origin {
    ORIGIN_SYNC,   // afl-fuzz brought it from another node's queue.
    ORIGIN_CORPUS, // In the corpus, but not yet measured on this LLVM.
    ORIGIN_SEED,
    ORIGIN_FRESH, // From the generator or csmith.
    ORIGIN_MUTANT,
};

// One afl-fuzz, with its worker and its breeder.
struct job_state {
    char instance[32];                    // Its name to AFL++.
    uint32_t starting_count;              // The inputs that it was started with.
    _Atomic uint32_t breeders;            // How many have started.
    _Atomic uint64_t answers;             // Cases from the breeder that the worker has dealt with.
    _Atomic bool breeding;                // Still set in the next breeder if this one crashes.
    _Atomic bool retired;                 // The worker ended it on purpose.
    _Atomic uint64_t proposal;            // The hash of the breeder's last case,
    _Atomic enum origin origin;           // where that came from,
    _Atomic uint64_t making_microseconds; // and what it cost.
    // The breeder notes its choices and the worker credits them, each while the other waits.
    struct preferences preferences;
    double usual_new_blocks; // Of a case, lately.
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

struct board {
    size_t layout_size;
    char folder[PATH_MAX], library[PATH_MAX];
    unsigned families, jobs, triage_percent;
    bool feedback;
    uint64_t seed;

    struct tally tally;
    uint64_t starting_microseconds[CPU_PART_COUNT]; // What earlier runs had used.
    _Atomic uint64_t finding_changes;
    _Atomic uint64_t impatient_until; // In the campaign's CPU microseconds.
    _Atomic bool closing;             // The time is nearly up.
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
    _Atomic uint8_t bitmaps[]; // Reached, then claimed.
};

struct board *board_new(uint32_t block_count, int *descriptor, GError **error);

// For the driver's children: maps the board, loads its LLVM, and leaves the signals that end a
// campaign to the driver. Exits on failure.
struct board *board_join(void);
struct job_state *board_own_job(struct board *board);

// Tells the driver that the campaign cannot go on, and why; then exits.
_Noreturn void board_fail(struct board *board, const GError *error);

void board_restore(struct board *board, const measurement *measured);
measurement *board_measurement(const struct board *board);

void board_reach(struct board *board, uint32_t block);
void board_claim(struct board *board, uint32_t block);
bool board_is_claimed(const struct board *board, uint32_t block);

// NULL for a case that has not been measured.
const struct case_slot *board_find_case(const struct board *board, uint64_t hash);
void board_add_case(struct board *board, struct measured_case measured);
bool board_corpus_is_full(const struct board *board);

// Whether the hash is among the last million or so that were asked about.
bool board_seen_recently(struct board *board, uint64_t hash);

// A queue of cases from the one feeder to the breeders. Offering waits for room.
void board_offer(struct board *board, GBytes *source, enum origin origin);
GBytes *board_take_offer(struct board *board, enum origin *origin);

// Charges the CPU time that this process has used since the last charge, and returns it.
uint64_t board_charge(struct board *board, enum cpu_part part);

// Whether `part` has used, in this run, less than `credit_seconds` plus `percent` of all CPU time.
bool board_within_share(const struct board *board, enum cpu_part part, unsigned percent,
                        unsigned credit_seconds);
