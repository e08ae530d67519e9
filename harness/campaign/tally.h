// A campaign's counters: cases, verdicts, CPU time and each mutator's results. Workers add to them
// in shared memory, and they are saved as JSON.
#pragma once

#include "oracles/result/verdict.h"
#include "support/files.h"

#include <stdatomic.h>
#include <stdint.h>

#define COUNTERS(X)                                                                                \
    X(EXECS, "execs")                                                                              \
    X(COMPARED, "compared")                                                                        \
    X(INSTRUCTIONS, "instructions")                                                                \
    X(CALL_CASES, "call_cases")                                                                    \
    X(MIXED_CASES, "mixed_cases")                                                                  \
    X(REPLAYED, "replayed")                                                                        \
    X(SYNCED, "synced")                                                                            \
    X(RESTARTS, "restarts")                                                                        \
    X(MUTATOR_CRASHES, "mutator_crashes")                                                          \
    X(NEW_FINDINGS, "new_findings")                                                                \
    X(UNDECIDED_FINDINGS, "undecided_findings")                                                    \
    X(OLD_FINDINGS, "old_findings")                                                                \
    X(LANE_MUTANTS, "lane_mutants")                                                                \
    X(LANE_CHANGED, "lane_changed")                                                                \
    X(LANE_COMPARED, "lane_compared")                                                              \
    X(LANE_DIFFERING, "lane_differing")                                                            \
    X(LANE_SEEDS_CHECKED, "lane_seeds_checked")                                                    \
    X(LANE_INPUTS, "lane_inputs")                                                                  \
    X(LANE_FAILURES, "lane_failures")                                                              \
    X(LANE_CASES, "lane_cases")                                                                    \
    X(LANE_PARENTS, "lane_parents")                                                                \
    X(LANE_MICROSECONDS, "lane_microseconds")

// The first six must match enum stage.
#define CPU_PARTS(X)                                                                               \
    X(PARSE, "parse")                                                                              \
    X(VERIFY, "verify")                                                                            \
    X(INTERPRET, "interpret")                                                                      \
    X(OPTIMIZE, "optimize")                                                                        \
    X(CODEGEN, "codegen")                                                                          \
    X(RUN, "run")                                                                                  \
    X(HARNESS, "harness")                                                                          \
    X(MUTATE, "mutate")                                                                            \
    X(SEEDS, "seeds")                                                                              \
    X(AFL, "afl")                                                                                  \
    X(TRIAGE, "triage")

#define X(id, name) COUNTER_##id,
enum counter { COUNTERS(X) COUNTER_COUNT };
#undef X
#define X(id, name) CPU_##id,
enum cpu_part { CPU_PARTS(X) CPU_PART_COUNT };
#undef X

enum { MUTATOR_LIMIT = 1024 };

struct mutator_yield {
    _Atomic uint64_t tried, new_coverage, new_blocks, findings;
};

struct tally {
    _Atomic uint64_t counters[COUNTER_COUNT];
    _Atomic uint64_t verdicts[VERDICT_COUNT];
    _Atomic uint64_t microseconds[CPU_PART_COUNT];
    struct mutator_yield mutators[MUTATOR_LIMIT]; // By mutator index.
};

// Sets the counters, "verdicts", "cpu_by_stage" and "mutators" of `object`.
void tally_to_json(const struct tally *tally, json_t *object);

// Adds what such an object holds. Unknown names are passed over.
void tally_add_json(struct tally *tally, const json_t *object);

uint64_t tally_cpu_microseconds(const struct tally *tally);
uint64_t tally_verdicts_of_kind(const struct tally *tally, enum verdict_kind kind);

// The CPU time that this process and its finished children have used since the last call.
uint64_t cpu_microseconds_since_last(void);

// NULL for a name that no mutator has.
struct mutator_yield *tally_mutator(struct tally *tally, const char *name);
