// Makes the next case whenever diverge's plug-in in afl-fuzz asks: a queued seed, a mutant or a new
// program. It is a process of its own so that a crash in LLVM does not end afl-fuzz.
#include "harness/campaign/folder.h"
#include "harness/campaign/roles/roles.h"
#include "harness/campaign/shared_state.h"
#include "harness/triage/store/buckets.h"
#include "ir/case/directives.h"
#include "mutators/engine/mutate.h"
#include "mutators/engine/optimized.h"
#include "mutators/plugin/protocol.h"
#include "support/rng.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    // While seeds wait. A large tree takes hours, so after the first ones mutants get their half.
    FIRST_OFFERS = 500,
    FIRST_OFFER_PERCENT = 85,
    OFFER_PERCENT = 50,
    FRESH_PERCENT = 8,
    AGAIN_PERCENT = 40,
    OPTIMIZED_PERCENT = 20, // Of parents.
    MUTANTS_PER_TURN = 16,
    STEERING_SECONDS = 5,
};

struct producer {
    struct shared_state *shared;
    struct rng rng;
    struct mutate_options options;
    GArray *avoidances;
    gint64 next_steering;
    unsigned seeds_taken;
    GBytes *last_made;
    GBytes *parent_source;
    mutation_parent *parent; // NULL where `parent_source` cannot be mutated.
};

static void steer(struct producer *producer) {
    gint64 now = g_get_monotonic_time();
    if (now < producer->next_steering)
        return;
    producer->next_steering = now + STEERING_SECONDS * G_TIME_SPAN_SECOND;
    g_clear_pointer(&producer->avoidances, g_array_unref);
    producer->avoidances = buckets_avoidances(producer->shared->folder);
    producer->options.avoidances = (const struct avoidance *)producer->avoidances->data;
    producer->options.avoidance_count = producer->avoidances->len;
}

static bool is_placeholder(GBytes *source) {
    g_autoptr(GBytes) no_parent = g_bytes_new_static(NO_PARENT, strlen(NO_PARENT));
    return g_bytes_get_size(source) == 0 || g_bytes_equal(source, no_parent);
}

// Whether `source` can be mutated.
static bool take_parent(struct producer *producer, GBytes *source) {
    if (is_placeholder(source))
        return false;
    if (!producer->parent_source || !g_bytes_equal(source, producer->parent_source)) {
        g_clear_pointer(&producer->parent, mutation_parent_free);
        g_clear_pointer(&producer->parent_source, g_bytes_unref);
        producer->parent_source = g_bytes_ref(source);
        g_autoptr(GBytes) optimized =
            rng_percent(&producer->rng, OPTIMIZED_PERCENT) ? optimized_case(source) : NULL;
        producer->parent = mutation_parent_new(optimized ? optimized : source, NULL);
    }
    return producer->parent != NULL;
}

// Code that has just reached new blocks has met only one configuration. Another finds about as
// much in it as a mutant would, for less work.
static GBytes *last_case_again(struct producer *producer) {
    if (!producer->last_made || !shared_own_job(producer->shared)->last_was_kept ||
        !learned_chance(producer->options.learned, &producer->rng, "again", AGAIN_PERCENT))
        return NULL;
    return reconfigure_case(producer->last_made, rng_next(&producer->rng), &producer->options);
}

// Empty where the mutant would have been one to avoid: afl-fuzz then asks for the next.
static GBytes *next_case(struct producer *producer, GBytes *parent, GBytes *donor,
                         enum origin *origin) {
    GBytes *next = NULL;
    preferences_discard(producer->options.learned);
    if (rng_percent(&producer->rng,
                    producer->seeds_taken < FIRST_OFFERS ? FIRST_OFFER_PERCENT : OFFER_PERCENT) &&
        (next = shared_take_offer(producer->shared, origin))) {
        producer->seeds_taken += *origin == ORIGIN_SEED;
        return next;
    }
    steer(producer);
    *origin = ORIGIN_MUTANT;
    if ((next = last_case_again(producer)))
        return next;
    uint64_t seed = rng_next(&producer->rng);
    if (learned_chance(producer->options.learned, &producer->rng, "fresh", FRESH_PERCENT) ||
        !take_parent(producer, parent)) {
        *origin = ORIGIN_FRESH;
        next = generate_case(seed, &producer->options);
    } else {
        next = mutate_case(producer->parent, is_placeholder(donor) ? NULL : donor, seed,
                           &producer->options);
    }
    g_clear_pointer(&producer->last_made, g_bytes_unref);
    producer->last_made = next ? g_bytes_ref(next) : NULL;
    return next ? next : g_bytes_new_static("", 0);
}

// Loading a parent costs as much as a mutant, so a poor one gets fewer turns, not shorter ones.
static uint32_t mutants_due(struct producer *producer, GBytes *parent) {
    const struct case_slot *known = shared_find_case(
        producer->shared, case_hash(g_bytes_get_data(parent, NULL), g_bytes_get_size(parent)));
    double worth = known && producer->shared->feedback ? parent_worth(&known->measured) : 1;
    return rng_fraction(&producer->rng) < worth ? (uint32_t)(MUTANTS_PER_TURN * MAX(worth, 1)) : 0;
}

// With --passes. A stored case is measured as it is, since its hash names its file.
static GBytes *under_own_passes(const struct shared_state *shared, GBytes *source,
                                enum origin origin) {
    struct case_header header;
    if (!*shared->passes || origin == ORIGIN_CORPUS || !g_bytes_get_size(source) ||
        source_is_bitcode(source) || !source_header("case", source, &header, NULL) ||
        !config_set(&header.config, "passes", shared->passes, NULL))
        return g_bytes_ref(source);
    return with_config(source, &header.config);
}

static GBytes *receive_text(uint32_t size) {
    g_autofree char *text = g_malloc0(size + 1);
    return receive_all(STDIN_FILENO, text, size) ? g_bytes_new_take(g_steal_pointer(&text), size)
                                                 : NULL;
}

static bool serve(struct producer *producer, struct job_state *job) {
    struct breed_request request;
    if (!receive_all(STDIN_FILENO, &request, sizeof request))
        return false;
    g_autoptr(GBytes) parent = receive_text(request.parent_size);
    g_autoptr(GBytes) donor = receive_text(request.donor_size);
    if (!parent || !donor)
        return false;
    if (request.question == ASK_FOR_COUNT) {
        uint32_t count = mutants_due(producer, parent);
        return send_all(STDIN_FILENO, &count, sizeof count);
    }

    enum origin origin;
    job->producing = true;
    g_autoptr(GBytes) made = next_case(producer, parent, donor, &origin);
    g_autoptr(GBytes) next = under_own_passes(producer->shared, made, origin);
    job->producing = false;
    job->making_microseconds = shared_charge(producer->shared, CPU_MUTATE);

    const char *text = g_bytes_get_data(next, NULL);
    uint32_t size = g_bytes_get_size(next) <= AFL_INPUT_LIMIT ? g_bytes_get_size(next) : 0;
    job->origin = origin;
    job->proposal = case_hash(text, size);
    return send_all(STDIN_FILENO, &size, sizeof size) && send_all(STDIN_FILENO, text, size);
}

int producer_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    struct shared_state *shared = shared_join();
    struct job_state *job = shared_own_job(shared);
    shared->tally.counters[COUNTER_MUTATOR_CRASHES] += atomic_exchange(&job->producing, false);

    uint32_t stream[] = {job - shared->job_states, job->producers++};
    struct producer producer = {
        .shared = shared,
        .rng = {XXH3_64bits_withSeed(stream, sizeof stream, shared->seed)},
        .options = mutate_defaults(),
    };
    producer.options.families = shared->families;
    producer.options.learned = shared->feedback ? &job->preferences : NULL;
    producer.options.verifier_cases = true;
    producer.options.for_this_host = true;
    while (serve(&producer, job))
        continue;
    return EXIT_SUCCESS;
}
