// The .llvm_stackmaps section, version 3 (LLVM's StackMaps and Statepoints documents).
#pragma once

#include "oracles/runtime/runtime.h"

enum location_kind {
    LOCATION_REGISTER = 1,
    LOCATION_DIRECT,
    LOCATION_INDIRECT,
    LOCATION_CONSTANT,
    LOCATION_CONSTANT_INDEX,
};

struct location {
    uint8_t kind, reserved;
    uint16_t size, dwarf_register, more_reserved;
    int32_t offset;
};

struct safepoint {
    uint64_t return_address;
    const uint64_t *constants;
    const struct location *deopt, *roots;
    unsigned deopt_count, root_count;
    bool deopt_is_live_in; // The callee may have overwritten the deopt values.
};

// NULL where no statepoint returns to that address.
const struct safepoint *dv_find_safepoint(uint64_t return_address);
