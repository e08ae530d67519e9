// The memory in which the child of a burst reports to the lane. The child may die at any point, so
// it writes here as it goes. The tables of mutants and failures that have been seen are kept from
// one burst to the next.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    BURST_PLANS = 48,
    SEEN_SLOTS = 1 << 20,
    COUNT_SLOTS = 1 << 16,
    SUSPECT_BYTES = 1 << 20,
    RECORD_BYTES = 8 << 20,
};

#define LANE_COUNTS(X)                                                                             \
    X(mutants)       /* Distinct ones that went through the passes. */                             \
    X(repeats)       /* Those that were dropped as seen before, */                                 \
    X(invalid)       /* or because they did not verify. */                                         \
    X(changed)       /* By the passes. */                                                          \
    X(compared)      /* On at least one input. */                                                  \
    X(differing)     /* Compiled differently by the baseline. */                                   \
    X(seeds_checked) /* Functions, each under each of its configurations. */                       \
    X(inputs)                                                                                      \
    X(failures)    /* Violations, invalid outputs, crashes and hangs, repeated or not. */          \
    X(own_crashes) /* Deaths outside the passes. */                                                \
    X(mutate_microseconds)                                                                         \
    X(optimize_microseconds)                                                                       \
    X(baseline_microseconds)                                                                       \
    X(interpret_microseconds)

struct lane_counts {
#define X(name) uint64_t name;
    LANE_COUNTS(X)
#undef X
};

enum record_kind {
    RECORD_SUSPECT,     // A case that failed.
    RECORD_NEW_SUSPECT, // A case that failed in a new way.
    RECORD_PARENT,      // A mutant that was transformed in a new way, or that reached new blocks.
    RECORD_RARE_PARENT, // One that reached a block which few others have, and is smaller than they.
    RECORD_REACHING,    // A parent that runs the changed code.
    RECORD_DIFFERING,   // A parent that the baseline compiles differently.
    RECORD_TO_RUN,      // A function to run natively, since the baseline emits other code for it.
    RECORD_BLOCKS,      // New blocks, with no case.
};

// In the journal, each is followed by its block numbers and then its text.
struct lane_record {
    enum record_kind kind;
    uint32_t plan, block_count, text_size;
};

// What became of one plan's batch.
struct outcome {
    uint32_t microseconds, mutants, repeats, changed, failures;
    bool is_useless; // This LLVM cannot use the parent or its configuration.
    // The parent runs the changed code; the baseline compiles it differently.
    bool reaches, differs;
};

// How many failures of one kind were passed on to a full check, and how many have been skipped
// since the last of those.
struct quota {
    uint32_t admitted, waiting;
};

struct journal {
    // Of this burst.
    unsigned plan;     // The plan that is running.
    unsigned position; // While tracing, the mutant that is running.
    bool in_passes, finished;
    struct lane_counts counts;
    struct outcome outcomes[BURST_PLANS];
    uint32_t suspect_size, records_size;

    bool has_reached;            // Some burst has run the changed code.
    char suspect[SUSPECT_BYTES]; // While tracing, the case that is in the passes.
    int64_t shrinking_credit;    // In microseconds.
    _Alignas(struct lane_record) char records[RECORD_BYTES];
    uint32_t mutants[SEEN_SLOTS], changes[SEEN_SLOTS];
    uint16_t forms[SEEN_SLOTS]; // How often passes have replaced or made such an instruction.
    uint32_t causes[COUNT_SLOTS], shrunk_causes[COUNT_SLOTS], shrunk_roots[COUNT_SLOTS];
    struct quota roots[COUNT_SLOTS], symptoms[COUNT_SLOTS];
};

struct journal *journal_new(GError **error);
void journal_free(struct journal *journal);
void journal_start_burst(struct journal *journal);

// `text` and `blocks` may be NULL. Returns false, and adds nothing, where there is no room.
bool journal_add(struct journal *journal, enum record_kind kind, GBytes *text,
                 const GArray *blocks);

// The one after `previous`, or the first for NULL; NULL at the end.
const struct lane_record *journal_next(const struct journal *journal,
                                       const struct lane_record *previous);
const uint32_t *record_blocks(const struct lane_record *record);
GBytes *record_text(const struct lane_record *record);

// Notes the hash in `mutants` or `changes`, and returns whether it was there.
bool journal_has_seen(uint32_t table[SEEN_SLOTS], uint64_t hash);

enum admission { REFUSED, ADMITTED, ADMITTED_AS_NEW };

// Three hashes by which failures are grouped.
struct failure_keys {
    uint64_t cause;   // The transformation and the violation, or the place of a crash.
    uint64_t symptom; // The passes and the violation.
    uint64_t root;    // The function that it descends from.
    bool is_shrunk;   // The cause is then more exact.
};

// Shrinking gets a share of the time that batches take.
void journal_earn(struct journal *journal, uint64_t microseconds);

// Whether a failure is worth shrinking. As the time for it runs out, only the rarer ones are.
bool journal_may_shrink(struct journal *journal, uint64_t cause, uint64_t root);

// Decides whether a failure is worth a full check. The more often a cause has been seen, the more
// rarely it is checked again. One bug can show as many causes, so failures that share a symptom or
// a root are thinned out too, though less.
enum admission journal_admit(struct journal *journal, struct failure_keys keys);
