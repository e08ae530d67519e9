#include "harness/campaign/shared_state.h"

#include "harness/baseline/baseline.h"
#include "ir/probe.h"
#include "support/child.h"
#include "support/error.h"
#include "support/shared_memory.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CASE_LIMIT = CASE_SLOTS / 4 * 3, OFFER_WAIT_MICROSECONDS = 5000 };
#define CORPUS_BYTE_LIMIT (UINT64_C(2) << 30)

struct shared_state *shared_new(uint32_t block_count, int *descriptor, GError **error) {
    size_t size = sizeof(struct shared_state) + 2 * bitmap_size(block_count) + block_count;
    *descriptor = shared_memory_new("diverge-state", size, error);
    struct shared_state *shared = *descriptor < 0 ? NULL : shared_memory_map(*descriptor, error);
    if (!shared)
        return NULL;
    shared->layout_size = sizeof *shared;
    shared->block_count = block_count;
    for (unsigned i = 0; i < plugins_loaded()->len; i++)
        g_strlcpy(shared->plugins[i], ((struct pass_plugin *)plugins_loaded()->pdata[i])->path,
                  PATH_MAX);
    return shared;
}

struct shared_state *shared_join(void) {
    die_with_parent();
    // A scheduler signals every process of a job. A check that died of that would look like a bug.
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct shared_state *shared = shared_memory_map(STATE_DESCRIPTOR, NULL);
    if (!shared || shared->layout_size != sizeof *shared) {
        complain("only a running `diverge fuzz` of the same build can start this");
        exit(EXIT_FAILURE);
    }
    close(STATE_DESCRIPTOR);
    g_autoptr(GError) error = NULL;
    char *plugins[MOST_PLUGINS + 1] = {0};
    for (unsigned i = 0; i < MOST_PLUGINS && *shared->plugins[i]; i++)
        plugins[i] = shared->plugins[i];
    if (!llvm_load(shared->library, &error) || !plugins_load(plugins, &error))
        shared_fail(shared, error);
    if (*shared->baseline &&
        !(baseline_choose(shared->baseline, &error) &&
          baseline_identify(shared->baseline_version, shared->baseline_build, &error)))
        shared_fail(shared, error);
    return shared;
}

struct job_state *shared_own_job(struct shared_state *shared) {
    const char *job = getenv(JOB_VARIABLE);
    return &shared->job_states[job ? strtoul(job, NULL, 10) % JOB_LIMIT : 0];
}

void shared_fail(struct shared_state *shared, const GError *error) {
    if (!atomic_exchange(&shared->failing, true)) {
        g_strlcpy(shared->failure, error->message, sizeof shared->failure);
        shared->failed = true;
    }
    _exit(EXIT_FAILURE);
}

uint8_t *shared_weights(struct shared_state *shared) {
    return (uint8_t *)shared->bitmaps + 2 * bitmap_size(shared->block_count);
}

void shared_restore(struct shared_state *shared, const measurement *measured) {
    if (measured->block_count != shared->block_count)
        return;
    size_t size = bitmap_size(shared->block_count);
    memcpy((void *)shared->bitmaps, measured->reached, size);
    memcpy((void *)(shared->bitmaps + size), measured->claimed, size);
    shared->reached_count = bitmap_count(measured->reached, shared->block_count);
    for (unsigned i = 0; i < measured->cases->len; i++)
        shared_add_case(shared, g_array_index(measured->cases, struct measured_case, i));
}

measurement *shared_measurement(const struct shared_state *shared) {
    size_t size = bitmap_size(shared->block_count);
    measurement *measured = measurement_new();
    measured->block_count = shared->block_count;
    measured->reached = g_memdup2((const void *)shared->bitmaps, size);
    measured->claimed = g_memdup2((const void *)(shared->bitmaps + size), size);
    for (unsigned i = 0; i < CASE_SLOTS; i++)
        if (shared->cases[i].serial)
            g_array_append_val(measured->cases, shared->cases[i].measured);
    return measured;
}

bool shared_reach(struct shared_state *shared, uint32_t block) {
    uint8_t bit = 1 << (block % 8);
    const bool is_new = !(atomic_fetch_or(&shared->bitmaps[block / 8], bit) & bit);
    shared->reached_count += is_new;
    return is_new;
}

void shared_claim(struct shared_state *shared, uint32_t block) {
    shared->bitmaps[bitmap_size(shared->block_count) + block / 8] |= 1 << (block % 8);
}

bool shared_is_claimed(const struct shared_state *shared, uint32_t block) {
    return (shared->bitmaps[bitmap_size(shared->block_count) + block / 8] >> (block % 8)) & 1;
}

const struct case_slot *shared_find_case(const struct shared_state *shared, uint64_t hash) {
    for (uint64_t probe = hash;; probe++) {
        const struct case_slot *slot = &shared->cases[probe % CASE_SLOTS];
        uint64_t held = slot->hash;
        if (held == hash || !held)
            return held && slot->serial ? slot : NULL;
    }
}

void shared_add_case(struct shared_state *shared, struct measured_case measured) {
    for (uint64_t probe = measured.hash; shared->case_count < CASE_LIMIT; probe++) {
        struct case_slot *slot = &shared->cases[probe % CASE_SLOTS];
        uint64_t held = 0;
        if (!atomic_compare_exchange_strong(&slot->hash, &held, measured.hash) &&
            held != measured.hash)
            continue;
        if (!slot->serial) {
            slot->measured = measured;
            slot->serial = ++shared->case_count;
            shared->corpus_count += measured.size > 0;
            shared->corpus_bytes += measured.size;
        }
        return;
    }
}

bool shared_corpus_is_full(const struct shared_state *shared) {
    return shared->case_count >= CASE_LIMIT || shared->corpus_bytes >= CORPUS_BYTE_LIMIT;
}

bool shared_seen_recently(struct shared_state *shared, uint64_t hash) {
    uint32_t fingerprint = (hash >> 32) | 1;
    return atomic_exchange(&shared->recent[hash % RECENT_SLOTS], fingerprint) == fingerprint;
}

void shared_offer(struct shared_state *shared, GBytes *source, enum origin origin) {
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    g_assert(size > 0 && size <= AFL_INPUT_LIMIT);
    while (shared->offered - shared->taken >= OFFER_SLOTS)
        g_usleep(OFFER_WAIT_MICROSECONDS);
    struct offer *offer = &shared->offers[shared->offered % OFFER_SLOTS];
    offer->origin = origin;
    offer->size = size;
    memcpy(offer->text, text, size);
    shared->offered++;
}

GBytes *shared_take_offer(struct shared_state *shared, enum origin *origin) {
    uint64_t next = shared->taken;
    if (next == shared->offered)
        return NULL;
    // The slot can be reused during the copy, but only once `taken` has moved on.
    const struct offer *offer = &shared->offers[next % OFFER_SLOTS];
    *origin = offer->origin;
    g_autoptr(GBytes) source = g_bytes_new(offer->text, offer->size);
    bool won = atomic_compare_exchange_strong(&shared->taken, &next, next + 1);
    return won ? g_steal_pointer(&source) : NULL;
}

uint64_t shared_charge(struct shared_state *shared, enum cpu_part part) {
    uint64_t spent = cpu_microseconds_since_last();
    shared->tally.microseconds[part] += spent;
    return spent;
}

bool shared_within_share(const struct shared_state *shared, enum cpu_part part, unsigned percent,
                         unsigned credit_seconds) {
    uint64_t total = 0;
    for (enum cpu_part other = 0; other < CPU_PART_COUNT; other++)
        total += shared->tally.microseconds[other] - shared->starting_microseconds[other];
    uint64_t used = shared->tally.microseconds[part] - shared->starting_microseconds[part];
    return used < total / 100 * percent + (uint64_t)credit_seconds * G_USEC_PER_SEC;
}
