// The program that afl-fuzz runs. It checks each case and fills in AFL++'s coverage map. Our
// breakpoints fire only once, and LLVM has millions of blocks, so the map is not a byte for each
// block. Instead each queue entry gets one byte that stands for all the blocks that it reached
// first, and a few more that say how many those were. When afl-fuzz runs an entry again, to
// calibrate or to sync, it gets the same map without running LLVM.
#include "harness/campaign/folder.h"
#include "harness/campaign/roles/forkserver.h"
#include "harness/campaign/roles/lane_turns.h"
#include "harness/campaign/roles/roles.h"
#include "harness/campaign/roles/trial.h"
#include "oracles/check/check.h"
#include "support/child.h"
#include "support/rng.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    GAUGE_BYTES = 32,
    QUEUE_LIMIT = 6000, // afl-fuzz's work for each new entry grows with its queue.
    ALWAYS_ENQUEUED = 100,
    LIFETIME_MINUTES = 30,
};
G_STATIC_ASSERT(GAUGE_BYTES + QUEUE_LIMIT <= AFL_MAP_SIZE);

struct worker {
    struct shared_state *shared;
    struct job_state *job;
    coverage *probes;
    lane_turns *turns;
    struct forkserver server;
    GHashTable *queue;     // From an entry's hash to its byte of the map.
    uint32_t first_serial; // Cases from this one on were measured while this worker lived.
    gint64 retirement;
};

static void enqueue(struct worker *worker, uint64_t hash) {
    unsigned byte = GAUGE_BYTES + g_hash_table_size(worker->queue);
    g_hash_table_insert(worker->queue, GSIZE_TO_POINTER(hash), GUINT_TO_POINTER(byte));
}

// Early on, half of all cases reach a new block. afl-fuzz would spend more time adding those to its
// queue than mutating them, so the less promising stay only in the corpus until it next starts.
static bool should_enqueue(const struct worker *worker, const struct measured_case *parent) {
    struct rng rng = {parent->hash};
    return g_hash_table_size(worker->queue) < ALWAYS_ENQUEUED ||
           rng_fraction(&rng) < parent_worth(parent);
}

// The lane runs after new cases alone, as afl-fuzz times its runs of the others.
static void try_proposal(struct worker *worker, GBytes *source, uint64_t hash) {
    const uint64_t start = cpu_microseconds_with_children();
    struct program_turn turn = {source, .new_blocks = try_case(worker->shared, worker->probes,
                                                               source, hash, worker->job->origin)};
    const struct case_slot *known = shared_find_case(worker->shared, hash);
    turn.was_kept = known && known->measured.is_parent;
    turn.microseconds = cpu_microseconds_with_children() - start + worker->job->making_microseconds;
    lane_take_turn(worker->turns, worker->probes, &turn);
}

static void handle(struct worker *worker, GBytes *source, uint64_t hash) {
    struct shared_state *shared = worker->shared;
    bool proposed = atomic_exchange(&worker->job->proposal, 0) == hash;
    worker->job->answers += proposed;
    if (g_hash_table_contains(worker->queue, GSIZE_TO_POINTER(hash)))
        return;
    if (!proposed && g_hash_table_size(worker->queue) < worker->job->starting_count) {
        enqueue(worker, hash);
        return;
    }
    const bool is_new = !shared_find_case(shared, hash) && !shared_seen_recently(shared, hash);
    if (is_new && proposed)
        try_proposal(worker, source, hash);
    else if (is_new)
        try_case(shared, worker->probes, source, hash, ORIGIN_SYNC);
    // Older parents are other instances' starting inputs: to take them all would overfill the
    // queue.
    const struct case_slot *known = shared_find_case(shared, hash);
    if (known && known->measured.is_parent && known->serial >= worker->first_serial &&
        should_enqueue(worker, &known->measured))
        enqueue(worker, hash);
}

static void fill_map(struct worker *worker, uint64_t hash) {
    unsigned byte = GPOINTER_TO_UINT(g_hash_table_lookup(worker->queue, GSIZE_TO_POINTER(hash)));
    const struct case_slot *known = byte ? shared_find_case(worker->shared, hash) : NULL;
    memset(worker->server.map, 1, known ? g_bit_storage(known->measured.novelty) : 1);
    worker->server.map[byte] = 1;
}

// The driver then starts a new instance on a new draw from the corpus.
static bool should_retire(const struct worker *worker) {
    return g_hash_table_size(worker->queue) >= QUEUE_LIMIT ||
           g_get_monotonic_time() > worker->retirement;
}

// A secondary instance syncs only from those with this mark. Marking all of them leaves no main
// instance whose death would stop the syncing.
static void offer_queue_to_all(const struct worker *worker) {
    g_autofree char *mark = g_build_filename(worker->shared->folder, "afl", worker->job->instance,
                                             "is_main_node", NULL);
    g_autoptr(GError) error = NULL;
    if (!write_file(mark, "", 0, &error))
        shared_fail(worker->shared, error);
}

int worker_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    g_autoptr(GError) error = NULL;
    struct worker worker = {0};
    bool attached = forkserver_attach(&worker.server, &error);
    worker.shared = shared_join();
    worker.job = shared_own_job(worker.shared);
    check_warm_up();
    if (!attached || !(worker.turns = lane_turns_new(worker.shared, &error)) ||
        !(worker.probes = coverage_join(CODE_DESCRIPTOR, &error)))
        shared_fail(worker.shared, error);
    close(CODE_DESCRIPTOR);
    worker.queue = g_hash_table_new(NULL, NULL);
    worker.first_serial = worker.shared->case_count + 1;
    worker.retirement = g_get_monotonic_time() + LIFETIME_MINUTES * G_TIME_SPAN_MINUTE;
    offer_queue_to_all(&worker);

    bool heard = forkserver_handshake(&worker.server);
    check_keep_child();
    for (; heard; heard = forkserver_finish()) {
        g_autoptr(GBytes) source = forkserver_next(&worker.server);
        if (!source)
            break;
        uint64_t hash = case_hash(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
        handle(&worker, source, hash);
        fill_map(&worker, hash);
        if (should_retire(&worker)) {
            worker.job->retired = true;
            break;
        }
    }
    check_release_child();
    _exit(EXIT_SUCCESS); // LLVM's destructors would only trip breakpoints.
}
