// Block coverage from an uninstrumented libLLVM. Every basic block starts with a breakpoint that
// removes itself and logs the block, so code that has been reached before runs at full speed.
//
//     coverage *probes = coverage_start(&error);
//     check_source(name, source, &options);       // Forked children count too.
//     GArray *blocks = coverage_take(probes);
//     coverage_rearm(probes, blocks);
//
// With coverage_rearm, each take is the full set of blocks that one case reaches, at a few
// microseconds a block. Without it, each take holds only what no earlier case reached, at next to
// no cost: enough to minimize a corpus, by visiting the smallest cases first.
//
// A process and its children share one set of breakpoints. To measure cases side by side, call
// coverage_start in each process.
#pragma once

#include "harness/code/image.h"

typedef struct coverage coverage;

// Finds the blocks of the loaded LLVM and arms them for the rest of this process's life, which
// takes a fraction of a second. Call it once, after check_warm_up.
coverage *coverage_start(GError **error);

// The same in two steps, for processes that pool their coverage. The first makes an armed copy of
// the library's code and leaves this process running the original. The second switches a process
// that has loaded the same library over to the copy behind coverage_descriptor.
coverage *coverage_prepare(GError **error);
coverage *coverage_join(int descriptor, GError **error);
int coverage_descriptor(const coverage *probes);

// Blocks are numbered from 0, in the order of their offsets in the image.
const struct image *coverage_image(const coverage *probes);
uint32_t coverage_block_count(const coverage *probes);
uint32_t coverage_block_offset(const coverage *probes, uint32_t block);

// Equal for two libraries exactly when their code, and so their block numbers, are the same.
char *coverage_build_name(const coverage *probes);

// The blocks (uint32_t) that this process and its children have hit since the last take.
GArray *coverage_take(coverage *probes);

// Also tells `observer` of each hit, from within the signal handler. NULL ends that.
typedef void block_observer(uint32_t block, void *context);
void coverage_observe(coverage *probes, block_observer *observer, void *context);

// For the fast lane. It starts as zeros, and all that run this copy of the code share it.
struct block_note {
    uint8_t batches;  // That have reached the block.
    uint8_t smallest; // The instructions of the smallest parent that does; 0 for none.
};

struct block_note *coverage_note(coverage *probes, uint32_t block);

void coverage_rearm(coverage *probes, const GArray *blocks);
void coverage_set_armed(coverage *probes, uint32_t block, bool armed);

// Makes this process notice when it runs any of these blocks, even if they have been reached
// before. The process gets a private copy of their pages, so call it only in a child. Returns false
// if there are too many.
bool coverage_watch(coverage *probes, const GArray *blocks);

// Whether any of them has run since the last call.
bool coverage_take_watched(coverage *probes);
