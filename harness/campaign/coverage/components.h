// Divides a stripped libLLVM into components, such as InstCombine, by the symbols that it exports.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "support/files.h"

// Cuts the blocks into stretches that belong to one component: [{"name", "end"}], where `end` is
// the block after the stretch. A component can have several.
json_t *component_layout(const coverage *probes);

// The same with a stretch for each exported function, which also covers the nameless ones after it.
// Stretches in other targets and tools have no name.
json_t *symbol_layout(const coverage *probes);

// [{"name", "reached", "total"}], one for each name in the layout. Bit N of `reached` is block N.
json_t *layout_tally(const json_t *layout, const uint8_t *reached, uint32_t block_count);

// Makes such a layout, from the first block on.
struct layout_cutter {
    const coverage *probes;
    json_t *layout;
    const char *name; // Of the current stretch.
    uint32_t block;
};

// Ends the current stretch at an offset in the image.
void layout_cut(struct layout_cutter *cutter, uint32_t offset, const char *next_name);
