#include "harness/lane/feedback.h"

#include "harness/lane/parents.h"
#include "ir/instructions.h"
#include "ir/libllvm/running_passes.h"

enum {
    RARE_BATCHES = 8, // A block keeps its breakpoint until so many have reached it.
    MOST_PARENTS = 8, // Of a batch.
};

static void note_block(uint32_t block, void *context) {
    struct batch *batch = context;
    const int position = running_passes_function(batch->observed, batch->count);
    if (position < 0)
        return;
    GArray **blocks = &batch->mutants[position].blocks;
    *blocks = *blocks ? *blocks : g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(*blocks, block);
}

void observe_blocks(struct batch *batch, LLVMModuleRef target) {
    coverage *probes = batch->session->options->probes;
    if (!probes)
        return;
    for (unsigned i = 0; target && i < batch->count; i++)
        batch->observed[i] = namesake(target, batch->mutants[i].function);
    coverage_observe(probes, target ? note_block : NULL, batch);
}

void report_blocks(const struct batch *batch) {
    coverage *probes = batch->session->options->probes;
    g_autoptr(GArray) blocks = probes ? coverage_take(probes) : NULL;
    unsigned fresh = 0;
    for (unsigned i = 0; blocks && i < blocks->len; i++) {
        const uint32_t block = g_array_index(blocks, uint32_t, i);
        struct block_note *note = coverage_note(probes, block);
        if (note->batches <= 1)
            g_array_index(blocks, uint32_t, fresh++) = block;
        if (note->batches && note->batches < RARE_BATCHES) {
            note->batches++;
            coverage_set_armed(probes, block, true);
        }
    }
    if (fresh)
        journal_add(batch->journal, RECORD_BLOCKS, NULL, g_array_set_size(blocks, fresh));
}

// Leaves in its `blocks` those that it is the first or by far the smallest to reach, with the
// rarest in front. Returns how it should be recorded.
static enum record_kind claim_blocks(coverage *probes, struct mutant *mutant, bool is_wanted) {
    const unsigned size = MIN(function_instruction_count(mutant->function), UINT8_MAX);
    uint32_t *blocks = (uint32_t *)(void *)mutant->blocks->data;
    unsigned claimed = 0;
    bool is_first = false;
    for (unsigned i = 0; i < mutant->blocks->len; i++) {
        const uint32_t block = blocks[i];
        struct block_note *note = coverage_note(probes, block);
        note->batches = MAX(note->batches, 1);
        if (!is_wanted || (note->smallest && 4 * size > 3U * note->smallest))
            continue;
        is_first |= !note->smallest;
        note->smallest = size;
        const unsigned place =
            claimed && note->batches > coverage_note(probes, blocks[0])->batches ? claimed : 0;
        blocks[claimed++] = blocks[0];
        blocks[place] = block;
    }
    g_array_set_size(mutant->blocks, claimed);
    return is_first ? RECORD_PARENT : RECORD_RARE_PARENT;
}

void keep_parents(struct batch *batch, const struct mutant *novel) {
    struct {
        const struct mutant *mutant;
        enum record_kind kind;
    } kept[MOST_PARENTS + 1];
    unsigned count = 0;
    for (unsigned i = 0; i < batch->count; i++) {
        struct mutant *mutant = &batch->mutants[i];
        const enum record_kind kind = mutant->blocks
                                          ? claim_blocks(batch->session->options->probes, mutant,
                                                         mutant->may_breed && count < MOST_PARENTS)
                                          : RECORD_PARENT;
        if ((mutant->blocks && mutant->blocks->len) || mutant == novel) {
            kept[count].mutant = mutant;
            kept[count++].kind = kind;
        } else if (!LLVMGetFirstUse(mutant->function)) {
            LLVMDeleteFunction(mutant->function); // Each parent is cut from a copy of the module.
        }
    }
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(GBytes) text = subject_case(kept[i].mutant->function, &batch->header.config);
        journal_add(batch->journal, kept[i].kind, text, kept[i].mutant->blocks);
    }
}
