// The layout of a function's inputs, as one vector of cells. It starts with the arguments, and
// grows as runs show what else the function depends on: fields of memory, and what stubs return and
// do.
//
// Memory is divided into regions. A region's anchor is the address that a pointer to it normally
// holds. There may be bytes before the anchor as well as after it.
#pragma once

#include "oracles/interpreter/machine/machine.h"

enum { INPUT_CELLS = 2048, MOST_REGIONS = 32, MOST_FIELDS = 96, PLANNED_CALLS = 6 };

enum lane_role {
    ROLE_VALUE,
    ROLE_EXTENT,    // A region's size and alignment, as by pack_extent.
    ROLE_FILL,      // What a region holds outside its fields.
    ROLE_BEHAVIOUR, // Of a stub: enum stub_behaviour.
    ROLE_CHOICE,    // The value that the target picks for undef and for frozen poison.
};

// One number or pointer of an input. A pointer is null, a number, poison, or an address whose tag
// is a region and whose offset is from that region's anchor.
struct lane {
    enum lane_role role;
    const struct type *type;               // A scalar; only for ROLE_VALUE.
    const struct value_promises *promises; // Never NULL.
    unsigned cell;
    unsigned region;    // The region that it describes, or a pointer's own region; otherwise 0.
    bool is_later_lane; // It is an element of a vector, and not the first.
};

enum variable_kind { VARIABLE_ARGUMENT, VARIABLE_FIELD, VARIABLE_RESULT };

struct variable {
    enum variable_kind kind;
    const struct type *type;
    unsigned owner;   // A field's region, or the number of a result's stub.
    int64_t position; // Among the arguments or a stub's results, or a field's offset.
    unsigned cell;
};

// A buffer that a pointer leads to, or a global that other modules can write.
struct region {
    const char *global; // Its name; NULL for a buffer.
    bool is_collected;
    unsigned extent_cell, fill_cell;
    const struct value_promises *promises;
    // How far runs have gone before and after the anchor, and the alignment that they needed.
    uint64_t reach_back, reach, alignment;
};

struct extent {
    uint32_t lead, size; // Bytes before and after the anchor.
    uint32_t alignment;
    bool is_constant;
};

enum stub_behaviour {
    STUB_THROWS = 1 << 0,
    STUB_ENDS = 1 << 1, // It exits, or never returns.
    STUB_WRITES_ARGUMENTS = 1 << 2,
    STUB_WRITES_MEMORY = 1 << 3,
    STUB_WRITES_CAPTURED = 1 << 4,
    STUB_COLLECTS = 1 << 5,
    STUB_REJECTS_POISON = 1 << 6, // It branches on its arguments.
    STUB_DETAIL_SHIFT =
        8, // The bits from here on choose what it writes, where, and what it throws.
};

enum fill { FILL_ZEROS, FILL_ONES, FILL_SMALL_WORDS, FILL_KINDS }; // Any other number is a seed.

enum { CHOICE_CELL = 0 };

struct space {
    GArray *lanes;                       // struct lane
    GArray *variables;                   // struct variable, the arguments first.
    struct region regions[MOST_REGIONS]; // From 1.
    unsigned region_count, cell_count, field_count;
    unsigned argument_count, argument_lanes; // Those lanes come first, with their regions'.
    unsigned behaviour_cells[PLANNED_CALLS]; // Of the first calls that can be observed; else 0.
};

struct input {
    unsigned lane_count, cell_count; // How much of the space has been drawn.
    // The counts when the run began. Fields and regions that the run finds get values from the next
    // run on.
    unsigned variable_count, region_count;
    cell *cells;
};

void space_init(struct space *space);
void space_clear(struct space *space);

// These return NULL or 0 where there is no more room. `promises` may be NULL.
const struct variable *space_add(struct space *space, struct variable variable,
                                 const struct value_promises *promises);
unsigned space_add_behaviour(struct space *space);
unsigned space_global(struct space *space, const char *name);

// Compares types by structure. The two sides' interpreters each have their own type objects, and
// two modules can name a struct differently.
bool same_shape(const struct type *one, const struct type *other);
const struct variable *space_find(const struct space *space, const struct variable *wanted);

static inline const struct lane *space_lane(const struct space *space, unsigned index) {
    return &g_array_index(space->lanes, struct lane, index);
}

static inline const struct variable *space_variable(const struct space *space, unsigned index) {
    return &g_array_index(space->variables, struct variable, index);
}

static inline cell pack_extent(struct extent extent) {
    return fixed_cell((uint64_t)extent.is_constant << 63 |
                      (uint64_t)__builtin_ctz(extent.alignment) << 48 |
                      (uint64_t)extent.lead << 24 | extent.size);
}

static inline struct extent unpack_extent(const cell *packed) {
    return (struct extent){packed->bits >> 24 & 0xffffff, packed->bits & 0xffffff,
                           1U << (packed->bits >> 48 & 31), packed->bits >> 63};
}

static inline cell region_pointer(unsigned region, int64_t offset) {
    return (cell){offset, 0, region, CELL_ADDRESS};
}
