// Divides a stripped libLLVM into components, such as InstCombine, by the symbols that it exports.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "support/files.h"

// Divides the blocks into consecutive ranges that each belong to one component, as [{"name",
// "end"}]. `end` is the first block after the range. A component can have several ranges.
json_t *component_layout(const coverage *probes);

// The same, with a range for each exported function and the nameless functions after it. Ranges in
// other targets and in tools have no name.
json_t *symbol_layout(const coverage *probes);

// [{"name", "reached", "total"}], one for each name in the layout. Bit N of `reached` is block N.
json_t *layout_tally(const json_t *layout, const uint8_t *reached, uint32_t block_count);

// Builds such a layout, one range after another.
struct layout_cutter {
    const coverage *probes;
    json_t *layout;
    const char *name; // The name of the current range.
    uint32_t block;
};

// Ends the current range at an offset in the image, and starts the next.
void layout_cut(struct layout_cutter *cutter, uint32_t offset, const char *next_name);
