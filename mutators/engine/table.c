#include "mutators/engine/table.h"

#include "mutators/engine/mutate.h"

enum {
#define X(id, name) id = FAMILY_BIT(FAMILY_##id),
    FAMILIES(X)
#undef X
        EVERY = ALL_FAMILIES
};

#define MUTATOR(id, families, weight, traits) extern const struct mutator id##_mutator;
#include "mutators/engine/rows.def"
#undef MUTATOR

static const struct mutator_row rows[] = {
#define MUTATOR(id, families, weight, traits) {&id##_mutator, families, weight, traits},
#include "mutators/engine/rows.def"
#undef MUTATOR
};

static char names[][48] = {
#define MUTATOR(id, families, weight, traits) #id,
#include "mutators/engine/rows.def"
#undef MUTATOR
};

unsigned mutator_count(void) {
    return G_N_ELEMENTS(rows);
}

const char *mutator_name(unsigned index) {
    return g_strdelimit(names[index], "_", '-');
}

const struct mutator_row *mutator_row(unsigned index) {
    return &rows[index];
}
