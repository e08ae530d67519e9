#include "mutators/toolkit/memory/statements.h"

enum { MAX_DEPTH = 2, TRIES = 4 };

static const struct kind {
    bool (*build)(struct memory_model *s);
    unsigned weight;
    bool nests;
} kinds[] = {
    {load_statement, 14, false},          {store_statement, 16, false},
    {move_statement, 8, false},           {fill_statement, 12, false},
    {copy_statement, 22, false},          {aggregate_statement, 5, false},
    {store_run_statement, 8, false},      {load_run_statement, 6, false},
    {update_statement, 10, false},        {atomic_statement, 6, false},
    {masked_statement, 6, false},         {odd_value_statement, 6, false},
    {choose_pointer_statement, 8, false}, {reroute_pointer_statement, 6, false},
    {compare_statement, 6, true},         {branch_statement, 14, true},
    {guard_statement, 8, true},           {loop_statement, 9, true},
    {call_statement, 14, true},           {scope_statement, 10, true},
    {renew_statement, 5, true},
};

static const struct kind *pick_kind(struct memory_model *s) {
    const struct kind *picked = NULL;
    unsigned total = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (kinds[i].nests && (s->depth >= MAX_DEPTH || s->never_runs))
            continue;
        unsigned weight = kinds[i].weight * (s->statement_kinds >> i & 1 ? 10 : 1);
        total += weight;
        if (rng_below(s->m->rng, total) < weight)
            picked = &kinds[i];
    }
    return picked;
}

// The first is free, so that no branch or helper stays empty.
void build_statements(struct memory_model *s, unsigned count) {
    for (unsigned i = 0; i < count && (i == 0 || s->budget > 0); i++) {
        s->budget--;
        for (unsigned tries = 0; tries < TRIES; tries++) {
            const struct kind *kind = pick_kind(s);
            s->depth += kind->nests;
            bool is_built = kind->build(s);
            s->depth -= kind->nests;
            if (is_built)
                break;
        }
    }
}
