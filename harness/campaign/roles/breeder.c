#include "harness/campaign/board.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/roles/roles.h"
#include "harness/triage/buckets.h"
#include "mutators/engine/mutate.h"
#include "mutators/engine/optimized.h"
#include "mutators/plugin/protocol.h"
#include "support/rng.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    OFFER_PERCENT = 85, // While seeds wait. The rest keeps a long import from stopping the fuzzing.
    FRESH_PERCENT = 8,
    AGAIN_PERCENT = 40,
    OPTIMIZED_PERCENT = 20, // Of parents.
    MUTANTS_PER_TURN = 16,
    STEERING_SECONDS = 5,
};

struct breeder {
    struct board *board;
    struct rng rng;
    struct mutate_options options;
    GArray *avoidances;
    gint64 next_steering;
    GBytes *last_made;
    GBytes *parent_source;
    mutation_parent *parent; // NULL where `parent_source` cannot be mutated.
};

static void steer(struct breeder *breeder) {
    gint64 now = g_get_monotonic_time();
    if (now < breeder->next_steering)
        return;
    breeder->next_steering = now + STEERING_SECONDS * G_TIME_SPAN_SECOND;
    g_clear_pointer(&breeder->avoidances, g_array_unref);
    breeder->avoidances = buckets_avoidances(breeder->board->folder);
    breeder->options.avoidances = (const struct avoidance *)breeder->avoidances->data;
    breeder->options.avoidance_count = breeder->avoidances->len;
}

static bool is_placeholder(GBytes *source) {
    g_autoptr(GBytes) no_parent = g_bytes_new_static(NO_PARENT, strlen(NO_PARENT));
    return g_bytes_get_size(source) == 0 || g_bytes_equal(source, no_parent);
}

// Whether `source` can be mutated.
static bool take_parent(struct breeder *breeder, GBytes *source) {
    if (is_placeholder(source))
        return false;
    if (!breeder->parent_source || !g_bytes_equal(source, breeder->parent_source)) {
        g_clear_pointer(&breeder->parent, mutation_parent_free);
        g_clear_pointer(&breeder->parent_source, g_bytes_unref);
        breeder->parent_source = g_bytes_ref(source);
        g_autoptr(GBytes) optimized =
            rng_percent(&breeder->rng, OPTIMIZED_PERCENT) ? optimized_case(source) : NULL;
        breeder->parent = mutation_parent_new(optimized ? optimized : source, NULL);
    }
    return breeder->parent != NULL;
}

// Code that has just reached new blocks has met only one configuration. Another finds about as
// much in it as a mutant would, for less work.
static GBytes *last_case_again(struct breeder *breeder) {
    if (!breeder->last_made || !board_own_job(breeder->board)->last_was_kept ||
        !learned_chance(breeder->options.learned, &breeder->rng, "again", AGAIN_PERCENT))
        return NULL;
    return reconfigure_case(breeder->last_made, rng_next(&breeder->rng), &breeder->options);
}

// Empty where the mutant would have been one to avoid: afl-fuzz then asks for the next.
static GBytes *next_case(struct breeder *breeder, GBytes *parent, GBytes *donor,
                         enum origin *origin) {
    GBytes *next = NULL;
    preferences_discard(breeder->options.learned);
    if (rng_percent(&breeder->rng, OFFER_PERCENT) &&
        (next = board_take_offer(breeder->board, origin)))
        return next;
    steer(breeder);
    *origin = ORIGIN_MUTANT;
    if ((next = last_case_again(breeder)))
        return next;
    uint64_t seed = rng_next(&breeder->rng);
    if (learned_chance(breeder->options.learned, &breeder->rng, "fresh", FRESH_PERCENT) ||
        !take_parent(breeder, parent)) {
        *origin = ORIGIN_FRESH;
        next = generate_case(seed, &breeder->options);
    } else {
        next = mutate_case(breeder->parent, is_placeholder(donor) ? NULL : donor, seed,
                           &breeder->options);
    }
    g_clear_pointer(&breeder->last_made, g_bytes_unref);
    breeder->last_made = next ? g_bytes_ref(next) : NULL;
    return next ? next : g_bytes_new_static("", 0);
}

// Loading a parent costs as much as a mutant, so a poor one gets fewer turns, not shorter ones.
static uint32_t mutants_due(struct breeder *breeder, GBytes *parent) {
    const struct case_slot *known = board_find_case(
        breeder->board, case_hash(g_bytes_get_data(parent, NULL), g_bytes_get_size(parent)));
    double worth = known && breeder->board->feedback ? parent_worth(&known->measured) : 1;
    return rng_fraction(&breeder->rng) < worth ? (uint32_t)(MUTANTS_PER_TURN * MAX(worth, 1)) : 0;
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
    breeder.options.learned = board->feedback ? &job->preferences : NULL;
    breeder.options.verifier_cases = true;
    breeder.options.for_this_host = true;
    while (serve(&breeder, job))
        continue;
    return EXIT_SUCCESS;
}
