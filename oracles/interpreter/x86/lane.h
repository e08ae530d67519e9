// The work on one lane of the result of an x86 intrinsic.
#pragma once

#include "oracles/interpreter/x86/x86.h"

// Most instructions treat each 128 bits of a register by themselves.
enum { BLOCK_BITS = 128 };

struct lane {
    struct machine *vm;
    const struct x86_call *call;
    enum x86_operation operation;
    const struct type *type; // Of the whole result.
    unsigned index, bits;
    unsigned block_lanes, block_start; // How many lanes a block has, and the first of this one's.
    uint64_t immediate;
    struct taint taint; // Of what it has read.
    bool has_stand_in;
    uint64_t stand_in; // For poison, in a run that makes choices.
};

static inline const struct type *source_type(const struct lane *it, unsigned source) {
    return it->call->sources[source].type;
}

// What an operation on one value takes. A scalar form has the upper lanes before it.
static inline unsigned last_source(const struct lane *it) {
    return it->call->source_count - 1;
}

static inline const cell *cell_of(const struct lane *it, unsigned source, unsigned lane) {
    return vm_slot(it->vm, it->call->sources[source].slot) + lane;
}

// Nothing says how poison spreads through these, and LLVM puts it in lanes that it thinks make no
// difference. Whatever the rule, the result may be that for some value in its place.
static inline cell read_cell(struct lane *it, unsigned source, unsigned lane) {
    const cell *given = cell_of(it, source, lane);
    if (given->kind != CELL_POISON || !it->vm->chooses || given->tag & ORIGIN_IS_DOUBTFUL)
        return *given;
    it->stand_in = it->has_stand_in ? it->stand_in : vm_choose(it->vm);
    it->has_stand_in = true;
    return fixed_cell(it->stand_in & low_bits(source_type(it, source)->bits));
}

static inline uint64_t bits_of(struct lane *it, unsigned source, unsigned lane) {
    const cell read = read_cell(it, source, lane);
    taint_add_cells(&it->taint, &read, 1);
    return read.bits;
}

static inline int64_t signed_of(struct lane *it, unsigned source, unsigned lane) {
    return sign_extend(bits_of(it, source, lane), source_type(it, source)->bits);
}

// In each block, the first source gives the lower lanes and the second the upper ones.
struct half_source {
    unsigned source, lane;
};

static inline struct half_source narrowed_source(const struct lane *it) {
    const unsigned each = it->block_lanes / 2, within = it->index - it->block_start;
    return (struct half_source){within / each, it->block_start / 2 + within % each};
}

uint64_t x86_integer_lane(struct lane *it); // integers.c
cell x86_real_lane(struct lane *it);        // reals.c
