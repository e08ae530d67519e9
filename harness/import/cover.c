#include "harness/import/cover.h"

#include <stdbool.h>

// Blocks are renumbered as they first appear. Those that most cases share then lie together, so a
// case's tens of thousands of blocks shrink to a few thousand words of a bit set.
struct word {
    uint32_t position;
    uint64_t bits;
} __attribute__((packed));

struct candidate {
    unsigned number;
    size_t size;
    GArray *words; // struct word
    unsigned gain; // An upper bound on the blocks that it would add.
};

struct cover {
    GHashTable *numbers; // A block to 1 + its new number.
    GArray *candidates;
};

static void candidate_clear(void *candidate) {
    g_array_unref(((struct candidate *)candidate)->words);
}

cover *cover_new(void) {
    cover *problem = g_new(cover, 1);
    *problem =
        (cover){g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(struct candidate))};
    g_array_set_clear_func(problem->candidates, candidate_clear);
    return problem;
}

void cover_free(cover *problem) {
    g_hash_table_unref(problem->numbers);
    g_array_unref(problem->candidates);
    g_free(problem);
}

unsigned cover_block_count(const cover *problem) {
    return g_hash_table_size(problem->numbers);
}

void cover_add(cover *problem, const uint32_t *blocks, size_t count, size_t size) {
    size_t word_count = (cover_block_count(problem) + count) / 64 + 1;
    g_autofree uint64_t *bits = g_new0(uint64_t, word_count);
    for (size_t i = 0; i < count; i++) {
        unsigned number =
            GPOINTER_TO_UINT(g_hash_table_lookup(problem->numbers, GUINT_TO_POINTER(blocks[i])));
        if (!number) {
            number = cover_block_count(problem) + 1;
            g_hash_table_insert(problem->numbers, GUINT_TO_POINTER(blocks[i]),
                                GUINT_TO_POINTER(number));
        }
        bits[(number - 1) / 64] |= UINT64_C(1) << (number - 1) % 64;
    }
    struct candidate candidate = {problem->candidates->len, size,
                                  g_array_new(false, false, sizeof(struct word)), count};
    for (size_t i = 0; i < word_count; i++) {
        if (bits[i])
            g_array_append_vals(candidate.words, &(struct word){i, bits[i]}, 1);
    }
    g_array_append_val(problem->candidates, candidate);
}

static unsigned gain_of(const struct candidate *candidate, const uint64_t *covered) {
    unsigned gain = 0;
    for (unsigned i = 0; i < candidate->words->len; i++) {
        struct word word = g_array_index(candidate->words, struct word, i);
        gain += __builtin_popcountll(word.bits & ~covered[word.position]);
    }
    return gain;
}

static void mark(const struct candidate *candidate, uint64_t *covered) {
    for (unsigned i = 0; i < candidate->words->len; i++) {
        struct word word = g_array_index(candidate->words, struct word, i);
        covered[word.position] |= word.bits;
    }
}

static int best_first(const void *left, const void *right, G_GNUC_UNUSED void *context) {
    const struct candidate *a = left, *b = right;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

// Gains only fall, so a candidate that still has the gain it was queued with is the best.
static GPtrArray *choose_greedily(const cover *problem, struct candidate *candidates) {
    GPtrArray *chosen = g_ptr_array_new();
    g_autofree uint64_t *covered = g_new0(uint64_t, cover_block_count(problem) / 64 + 1);
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    for (unsigned i = 0; i < problem->candidates->len; i++)
        g_sequence_insert_sorted(queue, &candidates[i], best_first, NULL);
    while (!g_sequence_is_empty(queue)) {
        struct candidate *best = g_sequence_get(g_sequence_get_begin_iter(queue));
        g_sequence_remove(g_sequence_get_begin_iter(queue));
        unsigned gain = gain_of(best, covered);
        if (gain && gain == best->gain) {
            mark(best, covered);
            g_ptr_array_add(chosen, best);
        } else if (gain) {
            best->gain = gain;
            g_sequence_insert_sorted(queue, best, best_first, NULL);
        }
    }
    return chosen;
}

// Adds `change` to the count of each of its blocks. Returns whether one then stands at 0.
static bool recount(const struct candidate *candidate, unsigned *counts, int change) {
    bool lost = false;
    for (unsigned i = 0; i < candidate->words->len; i++) {
        struct word word = g_array_index(candidate->words, struct word, i);
        for (uint64_t bits = word.bits; bits; bits &= bits - 1)
            lost |= !(counts[word.position * 64 + __builtin_ctzll(bits)] += change);
    }
    return lost;
}

static int ascending(const void *left, const void *right) {
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

GArray *cover_solve(const cover *problem) {
    g_autofree struct candidate *candidates =
        g_memdup2(problem->candidates->data, problem->candidates->len * sizeof *candidates);
    g_autoptr(GPtrArray) chosen = choose_greedily(problem, candidates);
    g_autofree unsigned *counts = g_new0(unsigned, cover_block_count(problem));
    for (unsigned i = 0; i < chosen->len; i++)
        recount(chosen->pdata[i], counts, 1);
    // Later choices may between them cover an earlier one.
    GArray *numbers = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct candidate *candidate = chosen->pdata[i];
        if (recount(candidate, counts, -1)) {
            recount(candidate, counts, 1);
            g_array_append_val(numbers, candidate->number);
        }
    }
    g_array_sort(numbers, ascending);
    return numbers;
}
