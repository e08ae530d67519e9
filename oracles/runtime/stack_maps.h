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

struct live_out {
    uint16_t dwarf_register;
    uint8_t reserved, size;
};

struct stack_map_record {
    uint64_t id, address;
    const uint64_t *constants;
    const struct location *locations;
    const struct live_out *live_outs;
    unsigned count, live_out_count;
    bool is_statepoint; // As far as its form tells, until dv_set_traps says otherwise.
};

struct stack_map_record *dv_stack_map_records(size_t *count);

// At most 8 bytes of a location are read. `base` is the value of its register.
unsigned dv_readable_size(const struct location *location);
uint64_t dv_read_location(const struct location *location, uint64_t base, const uint64_t *constants,
                          unsigned lane);

struct safepoint {
    uint64_t return_address;
    const uint64_t *constants;
    const struct location *deopt, *roots;
    unsigned deopt_count, root_count;
    bool deopt_is_live_in; // The callee may have overwritten the deopt values.
};

// NULL where no statepoint returns to that address.
const struct safepoint *dv_find_safepoint(uint64_t return_address);
