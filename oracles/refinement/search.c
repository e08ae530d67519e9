#include "oracles/refinement/search.h"

enum {
    FRESH_INPUTS = 20,
    MOST_KEPT = 400,
    MOST_COMBINATIONS = 140000, // Two bytes and a flag, each of which may be poison.
    FIRST_STEP_LIMIT = 1500,
    LAST_STEP_LIMIT = 1500000,
    LONG_RUNS_TO_RAISE = 12,
    STRIDE = 1000003, // A prime above any number of combinations, so it visits each once.
};

static uint64_t values_of(const struct lane *lane) {
    return (UINT64_C(1) << lane->type->bits) + may_be_poison(lane);
}

static uint64_t count_combinations(const struct space *space) {
    uint64_t count = 1;
    for (unsigned i = 1; i < space->argument_lanes && count <= MOST_COMBINATIONS; i++) {
        const struct lane *lane = space_lane(space, i);
        count *= lane->role == ROLE_VALUE && lane->type->bits <= 16 ? values_of(lane)
                                                                    : MOST_COMBINATIONS + 1;
    }
    return count <= MOST_COMBINATIONS ? count : 0;
}

bool search_init(struct search *search, LLVMValueRef source, LLVMValueRef target,
                 const char **obstacle) {
    memset(search->goals, 0, sizeof *search - offsetof(struct search, goals));
    search->kept = g_array_new(false, false, sizeof(struct input));
    search->step_limit = FIRST_STEP_LIMIT;
    if (!pair_init(&search->pair, source, target, obstacle))
        return false;
    search->combinations = count_combinations(&search->pair.space);
    return true;
}

void search_clear(struct search *search) {
    for (unsigned i = 0; i < search->kept->len; i++)
        g_free(g_array_index(search->kept, struct input, i).cells);
    g_array_unref(search->kept);
    goals_clear(&search->goals[0]);
    goals_clear(&search->goals[1]);
    pair_clear(&search->pair);
}

struct input input_copy(const struct input *input) {
    struct input copy = *input;
    copy.cells = g_memdup2(input->cells, input->cell_count * sizeof(cell));
    return copy;
}

void input_restore(struct input *input, const struct input *saved) {
    cell *cells = memcpy(input->cells, saved->cells, saved->cell_count * sizeof(cell));
    *input = *saved;
    input->cells = cells;
}

// Likely inputs come first even where all will be tried, since a short search may end before that.
static bool is_time_to_enumerate(const struct search *search) {
    const uint64_t count = search->combinations;
    return search->enumerated < count &&
           (count <= FRESH_INPUTS * 2 ||
            (search->tried >= MIN(count / 4, 512) && (count < 5000 || search->tried % 8)));
}

static void enumerate(struct search *search) {
    struct pair *pair = &search->pair;
    uint64_t rest = search->enumerated++ * STRIDE % search->combinations;
    for (unsigned i = 1; i < pair->space.argument_lanes; i++) {
        const struct lane *lane = space_lane(&pair->space, i);
        const uint64_t value = rest % values_of(lane);
        rest /= values_of(lane);
        pair->input.cells[lane->cell] =
            value >> lane->type->bits ? poison_cell(0) : fixed_cell(value);
    }
}

static void resume_from(struct search *search, unsigned kept) {
    input_restore(&search->pair.input, &g_array_index(search->kept, struct input, kept));
    complete_input(&search->pair.drawing, &search->pair.input);
}

static void choose_input(struct search *search) {
    struct pair *pair = &search->pair;
    struct rng *rng = &pair->drawing.rng;
    if (is_time_to_enumerate(search)) {
        if (pair->space.lanes->len > pair->space.argument_lanes || search->enumerated % 16 == 0 ||
            !search->tried)
            draw_input(&pair->drawing, &pair->input);
        enumerate(search);
        return;
    }
    const unsigned roll =
        search->tried < FRESH_INPUTS || !search->kept->len ? 0 : rng_below(rng, 100);
    const struct goal *goal = roll >= 75 ? goals_pick(&search->goals[roll % 2], rng) : NULL;
    if (roll < 30) {
        draw_input(&pair->drawing, &pair->input);
    } else if (goal) {
        resume_from(search, goal->input);
        steer_input(&pair->drawing, &pair->input, goal->left, goal->right);
    } else {
        // Later ones reached what was harder to reach.
        const unsigned one = rng_below(rng, search->kept->len),
                       other = rng_below(rng, search->kept->len);
        resume_from(search, MAX(one, other));
        mutate_input(&pair->drawing, &pair->input);
    }
}

// Most long runs are long because of their input. A higher limit is for loops that always are, and
// for the rare input of a long search.
static uint64_t steps_for_run(struct search *search) {
    if (search->long_runs >= LONG_RUNS_TO_RAISE && search->step_limit < LAST_STEP_LIMIT) {
        search->step_limit *= 10;
        search->long_runs = 0;
    }
    return search->tried % 256 == 255 ? MIN(search->step_limit * 30, LAST_STEP_LIMIT)
                                      : search->step_limit;
}

bool search_next(struct search *search) {
    struct side *source = &search->pair.source;
    choose_input(search);
    side_run(source, steps_for_run(search));
    search->tried++;
    search->steps += source->run.steps;
    if (source->run.verdict == VERDICT_TOO_LONG)
        search->long_runs++;
    else if (source->run.verdict == VERDICT_AGREE)
        search->long_runs = 0;
    return source->run.verdict == VERDICT_AGREE;
}

enum progress search_learn(struct search *search, bool target_ran) {
    struct pair *pair = &search->pair;
    GArray *kept = search->kept;
    const unsigned place =
        kept->len < MOST_KEPT ? kept->len : MOST_KEPT / 2 + search->tried % (MOST_KEPT / 2);
    // Nothing is left to learn by inputs that will all be tried in any case.
    if (search->combinations && search->tried > 2048 &&
        pair->space.lanes->len == pair->space.argument_lanes)
        return PROGRESS_NONE;
    const enum progress by_source = goals_update(&search->goals[0], &pair->source, place);
    const enum progress by_target =
        target_ran ? goals_update(&search->goals[1], &pair->target, place) : PROGRESS_NONE;
    const enum progress progress = MAX(by_source, by_target);
    if (progress == PROGRESS_NONE)
        return progress;
    if (place == kept->len)
        g_array_set_size(kept, place + 1);
    else
        g_free(g_array_index(kept, struct input, place).cells);
    g_array_index(kept, struct input, place) = input_copy(&pair->input);
    return progress;
}

bool search_is_exhausted(const struct search *search) {
    const struct space *space = &search->pair.space;
    return search->combinations && search->enumerated == search->combinations &&
           space->lanes->len == MAX(space->argument_lanes, 1);
}
