#include "harness/lane/journal.h"

#include "support/shared_memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FREE_CHECKS = 4,
    FREE_SHRUNK_CHECKS = 64,
    SHRINKING_PERCENT = 15,
    SHRINKING_RESERVE = 500000, // Microseconds that may be saved up, or borrowed.
};

struct journal *journal_new(GError **error) {
    const int descriptor = shared_memory_new("diverge-lane", sizeof(struct journal), error);
    if (descriptor < 0)
        return NULL;
    struct journal *journal = shared_memory_map(descriptor, error);
    close(descriptor);
    return journal;
}

void journal_free(struct journal *journal) {
    munmap(journal, sizeof *journal);
}

void journal_start_burst(struct journal *journal) {
    memset(journal, 0, offsetof(struct journal, suspect));
}

static size_t record_size(const struct lane_record *record) {
    return sizeof *record + record->block_count * sizeof(uint32_t) +
           ((size_t)record->text_size + 3) / 4 * 4;
}

bool journal_add(struct journal *journal, enum record_kind kind, GBytes *text,
                 const GArray *blocks) {
    const struct lane_record header = {kind, journal->plan, blocks ? blocks->len : 0,
                                       text ? g_bytes_get_size(text) : 0};
    if (record_size(&header) > RECORD_BYTES - journal->records_size)
        return false;
    char *end = mempcpy(journal->records + journal->records_size, &header, sizeof header);
    if (header.block_count)
        end = mempcpy(end, blocks->data, blocks->len * sizeof(uint32_t));
    if (header.text_size)
        memcpy(end, g_bytes_get_data(text, NULL), header.text_size);
    journal->records_size += record_size(&header);
    return true;
}

const struct lane_record *journal_next(const struct journal *journal,
                                       const struct lane_record *previous) {
    const size_t at =
        previous ? (const char *)previous - journal->records + record_size(previous) : 0;
    return at < journal->records_size ? (const struct lane_record *)(journal->records + at) : NULL;
}

const uint32_t *record_blocks(const struct lane_record *record) {
    return (const uint32_t *)(record + 1);
}

GBytes *record_text(const struct lane_record *record) {
    return g_bytes_new(record_blocks(record) + record->block_count, record->text_size);
}

bool journal_has_seen(uint32_t table[SEEN_SLOTS], uint64_t hash) {
    uint32_t *slot = &table[hash % SEEN_SLOTS];
    const uint32_t mark = hash >> 32 | 1, held = *slot;
    *slot = mark;
    return held == mark;
}

static bool is_power_of_two(uint32_t count) {
    return (count & (count - 1)) == 0;
}

// Ever more rarely, as it is counted again and again.
static bool is_due_again(uint32_t times) {
    return is_power_of_two(times) && g_bit_storage(times) % 3 == 0;
}

void journal_earn(struct journal *journal, uint64_t microseconds) {
    journal->shrinking_credit =
        MIN(journal->shrinking_credit + (int64_t)microseconds * SHRINKING_PERCENT / 100,
            SHRINKING_RESERVE);
}

bool journal_may_shrink(struct journal *journal, uint64_t cause, uint64_t root) {
    uint32_t *times = &journal->shrunk_causes[cause % COUNT_SLOTS];
    uint32_t *relatives = &journal->shrunk_roots[root % COUNT_SLOTS];
    if (*times > 0)
        return is_due_again(++*times) && journal->shrinking_credit > 0;
    if (journal->shrinking_credit < (*relatives ? 0 : -SHRINKING_RESERVE))
        return false;
    *times = 1;
    return is_power_of_two(++*relatives) || journal->shrinking_credit > SHRINKING_RESERVE / 2;
}

// Each that passes makes the next wait longer, so that their number grows as a square root.
static bool is_due(const struct quota *quota, unsigned free_checks) {
    return quota->waiting >= quota->admitted / free_checks;
}

enum admission journal_admit(struct journal *journal, struct failure_keys keys) {
    uint32_t *times = &journal->causes[keys.cause % COUNT_SLOTS];
    if (*times > 0 && !is_due_again(++*times))
        return REFUSED;
    struct quota *root = &journal->roots[keys.root % COUNT_SLOTS];
    struct quota *symptom = &journal->symptoms[keys.symptom % COUNT_SLOTS];
    // A cause that is refused here stays new, and so can have the next check.
    if (!is_due(root, FREE_CHECKS) ||
        !is_due(symptom, keys.is_shrunk ? FREE_SHRUNK_CHECKS : FREE_CHECKS)) {
        root->waiting++;
        symptom->waiting++;
        return REFUSED;
    }
    *root = (struct quota){root->admitted + 1, 0};
    *symptom = (struct quota){symptom->admitted + 1, 0};
    if (*times > 0)
        return ADMITTED;
    *times = 1;
    return ADMITTED_AS_NEW;
}
