#include "harness/campaign/board.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/roles/roles.h"
#include "harness/triage/buckets.h"
#include "mutators/mutate.h"
#include "mutators/plugin/protocol.h"
#include "support/rng.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    OFFER_PERCENT = 85, // While seeds wait. The rest keeps a long import from stopping the fuzzing.
    FRESH_PERCENT = 15, // Where it pays as well as mutating, and without feedback.
    LEAST_FRESH_PERCENT = 8,
    MOST_FRESH_PERCENT = 50,
    MUTANTS_PER_TURN = 8,
    STEERING_SECONDS = 5,
};

struct breeder {
    struct board *board;
    struct rng rng;
    struct mutate_options options;
    double scales[MUTATOR_LIMIT];
    GArray *avoidances;
    gint64 next_steering;
    GBytes *parent_source;
    mutation_parent *parent; // NULL where `parent_source` cannot be mutated.
};

static void steer(struct breeder *breeder) {
    gint64 now = g_get_monotonic_time();
    if (now < breeder->next_steering)
        return;
    breeder->next_steering = now + STEERING_SECONDS * G_TIME_SPAN_SECOND;
    for (unsigned i = 0; i < mutator_count(); i++)
        breeder->scales[i] = breeder->board->scales[i];
    g_clear_pointer(&breeder->avoidances, g_array_unref);
    breeder->avoidances = buckets_avoidances(breeder->board->folder);
    breeder->options.scales = breeder->scales;
    breeder->options.avoidances = (const struct avoidance *)breeder->avoidances->data;
    breeder->options.avoidance_count = breeder->avoidances->len;
}

static GBytes *mutant_of(struct breeder *breeder, GBytes *source, GBytes *donor) {
    g_autoptr(GBytes) no_parent = g_bytes_new_static(NO_PARENT, strlen(NO_PARENT));
    if (g_bytes_equal(source, no_parent))
        return NULL;
    if (!breeder->parent_source || !g_bytes_equal(source, breeder->parent_source)) {
        g_clear_pointer(&breeder->parent, mutation_parent_free);
        g_clear_pointer(&breeder->parent_source, g_bytes_unref);
        breeder->parent_source = g_bytes_ref(source);
        breeder->parent = mutation_parent_new(source, NULL);
    }
    if (!breeder->parent)
        return NULL;
    if (g_bytes_get_size(donor) == 0 || g_bytes_equal(donor, no_parent))
        donor = NULL;
    return mutate_case(breeder->parent, donor, rng_next(&breeder->rng), &breeder->options);
}

static double blocks_per_microsecond(const struct payoff *payoff) {
    return (payoff->blocks + 1) / (payoff->microseconds + G_USEC_PER_SEC / 10.0);
}

// The generator gets more of the cases for as long as it finds new blocks faster than mutants do.
static unsigned fresh_percent(struct board *board) {
    const struct job_state *job = board_own_job(board);
    double lead = board->feedback
                      ? blocks_per_microsecond(&job->fresh) / blocks_per_microsecond(&job->mutants)
                      : 1;
    return (unsigned)CLAMP(FRESH_PERCENT * lead * lead, LEAST_FRESH_PERCENT, MOST_FRESH_PERCENT);
}

static GBytes *next_case(struct breeder *breeder, GBytes *parent, GBytes *donor,
                         enum origin *origin) {
    GBytes *next = NULL;
    if (rng_percent(&breeder->rng, OFFER_PERCENT) &&
        (next = board_take_offer(breeder->board, origin)))
        return next;
    steer(breeder);
    if (!rng_percent(&breeder->rng, fresh_percent(breeder->board)))
        next = mutant_of(breeder, parent, donor);
    *origin = next ? ORIGIN_MUTANT : ORIGIN_FRESH;
    return next ? next : generate_case(rng_next(&breeder->rng), &breeder->options);
}

static uint32_t mutants_due(struct breeder *breeder, GBytes *parent) {
    const struct case_slot *known = board_find_case(
        breeder->board, case_hash(g_bytes_get_data(parent, NULL), g_bytes_get_size(parent)));
    double worth = known && breeder->board->feedback ? parent_worth(&known->measured) : 1;
    return (uint32_t)(MUTANTS_PER_TURN * worth + rng_below(&breeder->rng, 1000) / 1000.0);
}

static GBytes *receive_text(uint32_t size) {
    g_autofree char *text = g_malloc0(size + 1);
    return receive_all(STDIN_FILENO, text, size) ? g_bytes_new_take(g_steal_pointer(&text), size)
                                                 : NULL;
}

static bool serve(struct breeder *breeder, struct job_state *job) {
    struct breed_request request;
    if (!receive_all(STDIN_FILENO, &request, sizeof request))
        return false;
    g_autoptr(GBytes) parent = receive_text(request.parent_size);
    g_autoptr(GBytes) donor = receive_text(request.donor_size);
    if (!parent || !donor)
        return false;
    if (request.question == ASK_FOR_COUNT) {
        uint32_t count = mutants_due(breeder, parent);
        return send_all(STDIN_FILENO, &count, sizeof count);
    }

    enum origin origin;
    job->breeding = true;
    g_autoptr(GBytes) next = next_case(breeder, parent, donor, &origin);
    job->breeding = false;
    job->making_microseconds = board_charge(breeder->board, CPU_MUTATE);

    const char *text = g_bytes_get_data(next, NULL);
    uint32_t size = g_bytes_get_size(next) <= AFL_INPUT_LIMIT ? g_bytes_get_size(next) : 0;
    job->origin = origin;
    job->proposal = case_hash(text, size);
    return send_all(STDIN_FILENO, &size, sizeof size) && send_all(STDIN_FILENO, text, size);
}

int breeder_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    struct board *board = board_join();
    struct job_state *job = board_own_job(board);
    board->tally.counters[COUNTER_MUTATOR_CRASHES] += atomic_exchange(&job->breeding, false);

    uint32_t stream[] = {job - board->job_states, job->breeders++};
    struct breeder breeder = {
        .board = board,
        .rng = {XXH3_64bits_withSeed(stream, sizeof stream, board->seed)},
        .options = mutate_defaults(),
    };
    breeder.options.families = board->families;
    breeder.options.verifier_cases = true;
    breeder.options.for_this_host = true;
    while (serve(&breeder, job))
        continue;
    return EXIT_SUCCESS;
}
