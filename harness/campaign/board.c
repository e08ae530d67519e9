#include "harness/campaign/board.h"

#include "harness/campaign/sharing.h"
#include "ir/probe.h"
#include "support/child.h"
#include "support/error.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CASE_LIMIT = CASE_SLOTS / 4 * 3, OFFER_WAIT_MICROSECONDS = 5000 };
#define CORPUS_BYTE_LIMIT (UINT64_C(2) << 30)

struct board *board_new(uint32_t block_count, int *descriptor, GError **error) {
    size_t size = sizeof(struct board) + 2 * bitmap_size(block_count);
    *descriptor = shared_memory_new("diverge-board", size, error);
    struct board *board = *descriptor < 0 ? NULL : shared_memory_map(*descriptor, error);
    if (!board)
        return NULL;
    board->layout_size = sizeof *board;
    board->block_count = block_count;
    return board;
}

struct board *board_join(void) {
    die_with_parent();
    // A scheduler signals every process of a job. A check that died of that would look like a bug.
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct board *board = shared_memory_map(BOARD_DESCRIPTOR, NULL);
    if (!board || board->layout_size != sizeof *board) {
        complain("only a running `diverge fuzz` of the same build can start this");
        exit(EXIT_FAILURE);
    }
    close(BOARD_DESCRIPTOR);
    g_autoptr(GError) error = NULL;
    if (!llvm_load(board->library, &error))
        board_fail(board, error);
    return board;
}

struct job_state *board_own_job(struct board *board) {
    const char *job = getenv(JOB_VARIABLE);
    return &board->job_states[job ? strtoul(job, NULL, 10) % JOB_LIMIT : 0];
}

void board_fail(struct board *board, const GError *error) {
    if (!atomic_exchange(&board->failing, true)) {
        g_strlcpy(board->failure, error->message, sizeof board->failure);
        board->failed = true;
    }
    _exit(EXIT_FAILURE);
}

void board_restore(struct board *board, const measurement *measured) {
    if (measured->block_count != board->block_count)
        return;
    size_t size = bitmap_size(board->block_count);
    memcpy((void *)board->bitmaps, measured->reached, size);
    memcpy((void *)(board->bitmaps + size), measured->claimed, size);
    board->reached_count = bitmap_count(measured->reached, board->block_count);
    for (unsigned i = 0; i < measured->cases->len; i++)
        board_add_case(board, g_array_index(measured->cases, struct measured_case, i));
}

measurement *board_measurement(const struct board *board) {
    size_t size = bitmap_size(board->block_count);
    measurement *measured = measurement_new();
    measured->block_count = board->block_count;
    measured->reached = g_memdup2((const void *)board->bitmaps, size);
    measured->claimed = g_memdup2((const void *)(board->bitmaps + size), size);
    for (unsigned i = 0; i < CASE_SLOTS; i++)
        if (board->cases[i].serial)
            g_array_append_val(measured->cases, board->cases[i].measured);
    return measured;
}

void board_reach(struct board *board, uint32_t block) {
    uint8_t bit = 1 << (block % 8);
    if (!(atomic_fetch_or(&board->bitmaps[block / 8], bit) & bit))
        board->reached_count++;
}

void board_claim(struct board *board, uint32_t block) {
    board->bitmaps[bitmap_size(board->block_count) + block / 8] |= 1 << (block % 8);
}

bool board_is_claimed(const struct board *board, uint32_t block) {
    return (board->bitmaps[bitmap_size(board->block_count) + block / 8] >> (block % 8)) & 1;
}

const struct case_slot *board_find_case(const struct board *board, uint64_t hash) {
    for (uint64_t probe = hash;; probe++) {
        const struct case_slot *slot = &board->cases[probe % CASE_SLOTS];
        uint64_t held = slot->hash;
        if (held == hash || !held)
            return held && slot->serial ? slot : NULL;
    }
}

void board_add_case(struct board *board, struct measured_case measured) {
    for (uint64_t probe = measured.hash; board->case_count < CASE_LIMIT; probe++) {
        struct case_slot *slot = &board->cases[probe % CASE_SLOTS];
        uint64_t held = 0;
        if (!atomic_compare_exchange_strong(&slot->hash, &held, measured.hash) &&
            held != measured.hash)
            continue;
        if (!slot->serial) {
            slot->measured = measured;
            slot->serial = ++board->case_count;
            board->corpus_count += measured.size > 0;
            board->corpus_bytes += measured.size;
        }
        return;
    }
}

bool board_corpus_is_full(const struct board *board) {
    return board->case_count >= CASE_LIMIT || board->corpus_bytes >= CORPUS_BYTE_LIMIT;
}

bool board_seen_recently(struct board *board, uint64_t hash) {
    uint32_t fingerprint = (hash >> 32) | 1;
    return atomic_exchange(&board->recent[hash % RECENT_SLOTS], fingerprint) == fingerprint;
}

void board_offer(struct board *board, GBytes *source, enum origin origin) {
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    g_assert(size > 0 && size <= AFL_INPUT_LIMIT);
    while (board->offered - board->taken >= OFFER_SLOTS)
        g_usleep(OFFER_WAIT_MICROSECONDS);
    struct offer *offer = &board->offers[board->offered % OFFER_SLOTS];
    offer->origin = origin;
    offer->size = size;
    memcpy(offer->text, text, size);
    board->offered++;
}

GBytes *board_take_offer(struct board *board, enum origin *origin) {
    uint64_t next = board->taken;
    if (next == board->offered)
        return NULL;
    // The slot can be reused during the copy, but only once `taken` has moved on.
    const struct offer *offer = &board->offers[next % OFFER_SLOTS];
    *origin = offer->origin;
    g_autoptr(GBytes) source = g_bytes_new(offer->text, offer->size);
    bool won = atomic_compare_exchange_strong(&board->taken, &next, next + 1);
    return won ? g_steal_pointer(&source) : NULL;
}

uint64_t board_charge(struct board *board, enum cpu_part part) {
    uint64_t spent = cpu_microseconds_since_last();
    board->tally.microseconds[part] += spent;
    return spent;
}

bool board_within_share(const struct board *board, enum cpu_part part, unsigned percent,
                        unsigned credit_seconds) {
    uint64_t total = 0;
    for (enum cpu_part other = 0; other < CPU_PART_COUNT; other++)
        total += board->tally.microseconds[other] - board->starting_microseconds[other];
    uint64_t used = board->tally.microseconds[part] - board->starting_microseconds[part];
    return used < total / 100 * percent + (uint64_t)credit_seconds * G_USEC_PER_SEC;
}
