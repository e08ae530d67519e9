// Every worker walks the same sequence of cursors, as if all candidates failed, and tries those
// whose ticket it draws. The success with the lowest ticket is the one that a single worker would
// find.
#include "harness/reduce/search.h"

#include "support/pool.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <xxhash.h>

enum {
    MAX_WORKERS = 256,
    CACHE_SLOTS = 1 << 16,
    CACHE_PROBES = 16,
    ROUND_MICROSECONDS = 250000,
    WORKER_CPU_SECONDS = 60, // For editing and interpreting; checks have their own limits.
};

struct shared_state {
    atomic_uint next_ticket;
    atomic_bool decided; // No later ticket can matter.
    atomic_uint candidates, compiled;
    struct cursor at_work[MAX_WORKERS];  // With a count of 0 while sites are being collected.
    _Atomic uint64_t known[CACHE_SLOTS]; // Hashes of the cases that were refused or already kept.
};

// A worker's reply. The text of a better case follows it.
struct finding {
    enum search_outcome outcome;
    unsigned ticket;
    struct cursor cursor; // Where to go on.
    struct measures size;
};

struct round {
    search *searcher;
    const struct candidate *best;
    gint64 deadline;
    struct finding chosen;
    GBytes *text;
    bool lost_worker;
};

static uint64_t hash_of(GBytes *text) {
    return XXH3_64bits(g_bytes_get_data(text, NULL), g_bytes_get_size(text)) | 1;
}

static bool is_known(struct shared_state *shared, uint64_t hash) {
    for (unsigned probe = 0; probe < CACHE_PROBES; probe++) {
        if (shared->known[(hash / 2 + probe) % CACHE_SLOTS] == hash)
            return true;
    }
    return false;
}

static void make_known(struct shared_state *shared, uint64_t hash) {
    for (unsigned probe = 0; probe < CACHE_PROBES; probe++) {
        uint64_t empty = 0;
        if (atomic_compare_exchange_strong(&shared->known[(hash / 2 + probe) % CACHE_SLOTS], &empty,
                                           hash))
            return;
    }
    shared->known[hash / 2 % CACHE_SLOTS] = hash;
}

struct worker {
    const struct round *round;
    struct cursor *at_work;
    edit *base;
    struct cursor cursor;
    unsigned ticket; // The cursor's.
    unsigned sites;  // Of the cursor's step.
};

// Says what the worker is about to do; false if that has killed one before.
static bool announce(struct worker *worker, unsigned first, unsigned count) {
    struct cursor task = {.step = worker->cursor.step, .first = first, .count = count};
    const GArray *fatal = worker->round->searcher->fatal;
    for (unsigned i = 0; i < fatal->len; i++) {
        if (memcmp(&g_array_index(fatal, struct cursor, i), &task, sizeof task) == 0)
            return false;
    }
    *worker->at_work = task;
    return true;
}

static unsigned count_sites(struct worker *worker) {
    const struct candidate_rules *rules = &worker->round->searcher->judge->rules;
    const struct step *step = cursor_step(&worker->cursor);
    if (!step_is_allowed(rules, step) || !announce(worker, 0, 0))
        return 0;
    bool traced = step->traits & READS_TRACE && rules->defined;
    if (!worker->base || (traced && !worker->base->run)) {
        g_clear_pointer(&worker->base, edit_free);
        worker->base = candidate_open(rules, worker->round->best->text, traced);
    }
    if (!worker->base)
        return 0;
    g_array_set_size(worker->base->sites, 0);
    step->collect(worker->base);
    return worker->base->sites->len;
}

// False where the sequence ends first.
static bool advance(struct worker *worker, unsigned ticket) {
    for (;; worker->ticket++) {
        while (!cursor_fit(&worker->cursor, worker->sites)) {
            if (!cursor_next_step(&worker->cursor, worker->round->best->size.instructions))
                return false;
            worker->sites = count_sites(worker);
        }
        if (worker->ticket == ticket)
            return true;
        cursor_after_failure(&worker->cursor);
    }
}

static struct candidate try_cursor(struct worker *worker) {
    const search *searcher = worker->round->searcher;
    const struct cursor *cursor = &worker->cursor;
    if (!announce(worker, cursor->first, cursor->count))
        return (struct candidate){0};
    searcher->shared->candidates++;
    struct candidate made = candidate_make(&searcher->judge->rules, worker->round->best,
                                           cursor_step(cursor), cursor->first, cursor->count);
    if (!made.text)
        return made;
    uint64_t hash = hash_of(made.text);
    if (!is_known(searcher->shared, hash)) {
        searcher->shared->compiled++;
        if (judge_accepts(searcher->judge, &made))
            return made;
        make_known(searcher->shared, hash);
    }
    g_clear_pointer(&made.text, g_bytes_unref);
    return made;
}

static void work_round(void *context, unsigned job, GString *reply) {
    const struct round *round = context;
    struct shared_state *shared = round->searcher->shared;
    struct worker worker = {round, &shared->at_work[job], .cursor = round->searcher->cursor};
    worker.sites = count_sites(&worker);

    struct finding finding = {.outcome = SEARCH_PAUSED};
    struct candidate made = {0};
    bool drew = false;
    while (!shared->decided) {
        drew = true;
        finding.ticket = shared->next_ticket++;
        if (!advance(&worker, finding.ticket))
            finding.outcome = SEARCH_EXHAUSTED;
        else if ((made = try_cursor(&worker)).text)
            finding.outcome = SEARCH_IMPROVED;
        if (finding.outcome != SEARCH_PAUSED || g_get_monotonic_time() > round->deadline)
            shared->decided = true;
    }
    if (!drew)
        return;
    finding.cursor = worker.cursor;
    finding.size = made.size;
    g_string_append_len(reply, (const char *)&finding, sizeof finding);
    if (made.text)
        g_string_append_len(reply, g_bytes_get_data(made.text, NULL),
                            (gssize)g_bytes_get_size(made.text));
}

// The first success; failing that, the furthest that anyone got.
static bool outranks(const struct finding *finding, const struct finding *other) {
    if (finding->outcome == SEARCH_IMPROVED)
        return other->outcome != SEARCH_IMPROVED || finding->ticket < other->ticket;
    return other->outcome != SEARCH_IMPROVED && finding->ticket >= other->ticket;
}

static bool take_reply(void *context, unsigned job, const struct child_result *child) {
    struct round *round = context;
    if (!child->finished) {
        g_array_append_val(round->searcher->fatal, round->searcher->shared->at_work[job]);
        round->lost_worker = true;
        return false;
    }
    struct finding finding;
    if (child->reply->len < sizeof finding)
        return true;
    memcpy(&finding, child->reply->str, sizeof finding);
    if (outranks(&finding, &round->chosen)) {
        round->chosen = finding;
        g_clear_pointer(&round->text, g_bytes_unref);
        round->text =
            g_bytes_new(child->reply->str + sizeof finding, child->reply->len - sizeof finding);
    }
    return true;
}

enum search_outcome search_round(search *searcher, const struct candidate *best,
                                 struct candidate *better) {
    struct round round = {searcher, best, .deadline = g_get_monotonic_time() + ROUND_MICROSECONDS};
    unsigned workers = CLAMP(searcher->judge->options->jobs, 1, MAX_WORKERS);
    searcher->shared->next_ticket = 0;
    searcher->shared->decided = false;
    pool_run(workers, workers, WORKER_CPU_SECONDS, work_round, take_reply, &round);
    g_autoptr(GBytes) text = round.text;
    // The round is played again without the fatal edit; the cache makes that cheap.
    if (round.lost_worker)
        return SEARCH_PAUSED;

    searcher->cursor = round.chosen.cursor;
    if (round.chosen.outcome != SEARCH_IMPROVED) {
        cursor_after_failure(&searcher->cursor);
        return round.chosen.outcome;
    }
    cursor_after_success(&searcher->cursor);
    g_array_set_size(searcher->fatal, 0);
    make_known(searcher->shared, hash_of(text));
    *better = (struct candidate){g_steal_pointer(&text), round.chosen.size};
    return SEARCH_IMPROVED;
}

search *search_new(const struct judge *judge) {
    search *searcher = g_new0(search, 1);
    searcher->judge = judge;
    searcher->fatal = g_array_new(false, false, sizeof(struct cursor));
    searcher->shared = mmap(NULL, sizeof *searcher->shared, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (searcher->shared == MAP_FAILED)
        g_error("out of memory for the reducer");
    return searcher;
}

void search_free(search *searcher) {
    munmap(searcher->shared, sizeof *searcher->shared);
    g_array_unref(searcher->fatal);
    g_free(searcher);
}

void search_restart(search *searcher, const struct candidate *best) {
    searcher->cursor = cursor_start(best->size.instructions);
    g_array_set_size(searcher->fatal, 0);
    for (unsigned slot = 0; slot < CACHE_SLOTS; slot++)
        atomic_init(&searcher->shared->known[slot], 0);
    make_known(searcher->shared, hash_of(best->text));
}

unsigned search_candidates(const search *searcher) {
    return searcher->shared->candidates;
}

unsigned search_compiled(const search *searcher) {
    return searcher->shared->compiled;
}
