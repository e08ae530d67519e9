#include "harness/reduce/cursor.h"

// NULL stands for THEN_DETAILS.
static const struct step *const steps[] = {
#define STEP(id) &step_##id,
#define THEN_DETAILS NULL,
#include "harness/reduce/steps/steps.def"
#undef THEN_DETAILS
#undef STEP
};

enum {
    EVERY_SITE = 1 << 30,
    SMALL_CASE = 25, // Instructions. Details of such a case are cheap to try.
};

struct cursor cursor_start(unsigned instructions) {
    return (struct cursor){.count = EVERY_SITE, .turn_size = instructions};
}

const struct step *cursor_step(const struct cursor *cursor) {
    return steps[cursor->step];
}

// The sites that were applied are gone, so `first` is already the next one.
void cursor_after_success(struct cursor *cursor) {
    cursor->count *= 2;
    cursor->idle_steps = 0;
}

void cursor_after_failure(struct cursor *cursor) {
    if (cursor->count > 1)
        cursor->count /= 2;
    else
        cursor->first++;
}

bool cursor_fit(struct cursor *cursor, unsigned sites) {
    if (cursor->first >= sites)
        return false;
    unsigned most = cursor_step(cursor)->traits & ONE_SITE ? 1 : sites - cursor->first;
    cursor->count = MIN(cursor->count, most);
    return true;
}

bool cursor_next_step(struct cursor *cursor, unsigned instructions) {
    cursor->step = (cursor->step + 1) % G_N_ELEMENTS(steps);
    if (!steps[cursor->step]) {
        bool still_gaining = instructions > SMALL_CASE && instructions * 4 < cursor->turn_size * 3;
        if (still_gaining)
            cursor->idle_steps = 0;
        cursor->step = still_gaining ? 0 : cursor->step + 1;
    }
    if (cursor->step == 0)
        cursor->turn_size = instructions;

    // The first time, most sites can go. Later, most are those that could not.
    cursor->first = 0;
    cursor->count = cursor->step > cursor->furthest ? EVERY_SITE : 1;
    cursor->furthest = MAX(cursor->furthest, cursor->step);
    return ++cursor->idle_steps < G_N_ELEMENTS(steps);
}
