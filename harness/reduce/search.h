// Looks for the next candidate that keeps the failure, on several cores.
#pragma once

#include "harness/reduce/cursor.h"
#include "harness/reduce/judge.h"

enum search_outcome {
    SEARCH_PAUSED, // To let the caller report progress and watch the clock.
    SEARCH_IMPROVED,
    SEARCH_EXHAUSTED,
};

typedef struct search {
    const struct judge *judge;
    struct cursor cursor;
    GArray *fatal; // Cursors at which LLVM killed a worker, since `best` last changed.
    struct shared_state *shared; // Shared with the workers.
} search;

search *search_new(const struct judge *judge);
void search_free(search *searcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(search, search_free)

// Goes back to the first step and forgets every verdict.
void search_restart(search *searcher, const struct candidate *best);

// Sets *better where the outcome is SEARCH_IMPROVED.
enum search_outcome search_round(search *searcher, const struct candidate *best,
                                 struct candidate *better);

unsigned search_candidates(const search *searcher);
unsigned search_compiled(const search *searcher);
