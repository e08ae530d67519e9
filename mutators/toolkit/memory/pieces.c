// Runs of narrow accesses to neighbouring bytes, which can become one wide access.
#include "mutators/toolkit/memory/layouts.h"
#include "mutators/toolkit/memory/statements.h"

enum { MAX_PIECES = 8 };

struct piece {
    unsigned offset, size;
    unsigned position; // Of its lowest byte in the whole value.
};

struct run {
    struct piece pieces[MAX_PIECES]; // In the order of access.
    unsigned count, size;
    LLVMTypeRef whole;
};

static struct run random_run(mutation *m) {
    static const unsigned counts[] = {2, 2, 2, 3, 4, 4, 4, 8};
    struct run run = {.count = RNG_PICK(m->rng, counts)};
    unsigned size = 1U << rng_below(m->rng, run.count > 4 ? 1 : run.count > 2 ? 3 : 4);
    bool is_uneven = rng_percent(m->rng, 20), is_reversed = rng_percent(m->rng, 35);
    for (unsigned i = 0; i < run.count; i++) {
        unsigned own = is_uneven && size > 1 && rng_percent(m->rng, 50) ? size / 2 : size;
        run.pieces[i] = (struct piece){run.size, own, run.size};
        run.size += own;
    }
    unsigned width = 1U << g_bit_storage(run.size - 1);
    if (width < 8 && rng_percent(m->rng, 35))
        width *= 2;
    unsigned bias = rng_percent(m->rng, 70) ? 0 : rng_below(m->rng, width - run.size + 1);
    run.whole = int_type(m, 8 * width);
    for (struct piece *it = run.pieces; it < run.pieces + run.count; it++)
        it->position = bias + (is_reversed ? run.size - it->offset - it->size : it->offset);
    if (rng_percent(m->rng, 15)) { // One piece is out of line.
        struct piece *odd = &run.pieces[rng_below(m->rng, run.count)];
        *(rng_percent(m->rng, 50) ? &odd->offset : &odd->position) =
            rng_below(m->rng, run.size - odd->size + 1);
    }
    bool is_shuffled = rng_percent(m->rng, 45);
    for (unsigned i = 1; i < run.count && is_shuffled; i++) {
        struct piece *other = &run.pieces[rng_below(m->rng, i + 1)], moved = *other;
        *other = run.pieces[i];
        run.pieces[i] = moved;
    }
    return run;
}

static void interrupt(struct memory_model *s, const struct run *run) {
    if (s->budget > 0 && rng_percent(s->m->rng, 35 / run->count))
        build_statements(s, 1);
}

static LLVMValueRef bits_for(mutation *m, LLVMValueRef whole, const struct piece *piece) {
    LLVMTypeRef type = int_type(m, 8 * piece->size);
    if (ir_is_vector(LLVMTypeOf(whole))) {
        unsigned lane = piece->position / piece->size % ir_lane_count(LLVMTypeOf(whole));
        whole = LLVMBuildExtractElement(m->builder, whole, int_constant(int_type(m, 32), lane), "");
    } else if (piece->position > 0) {
        LLVMValueRef shift = int_constant(LLVMTypeOf(whole), 8 * (int64_t)piece->position);
        whole =
            (rng_percent(m->rng, 85) ? LLVMBuildLShr : LLVMBuildAShr)(m->builder, whole, shift, "");
    }
    return LLVMBuildIntCast2(m->builder, whole, type, false, "");
}

bool store_run_statement(struct memory_model *s) {
    enum source { CONSTANTS, ONE_BYTE, BITS, LANES, LOADS, EARLY_LOADS };
    mutation *m = s->m;
    struct run run = random_run(m);
    enum source source = rng_below(m->rng, EARLY_LOADS + 1);
    struct span to, from;
    if (!pick_span(s, run.size, WRITABLE, &to) ||
        (source >= LOADS && !pick_span(s, ir_lane_bits(run.whole) / 8, READABLE, &from)))
        return false;
    LLVMValueRef whole = NULL, values[MAX_PIECES] = {0};
    if (source == BITS)
        whole = variable_value(m, run.whole);
    if (source == LANES) {
        LLVMTypeRef lane = int_type(m, 8 * run.pieces[0].size << rng_percent(m->rng, 20));
        whole = variable_value(m, LLVMVectorType(lane, MAX(2, 128 / ir_lane_bits(lane))));
    }
    uint64_t bytes = rng_percent(m->rng, 50) ? 0 : UINT64_MAX / 255 * rng_below(m->rng, 256);
    for (unsigned pass = source != EARLY_LOADS; pass < 2; pass++) {
        for (unsigned i = 0; i < run.count; i++) {
            const struct piece *piece = &run.pieces[i];
            LLVMTypeRef type = int_type(m, 8 * piece->size);
            if (source >= LOADS && !values[i]) {
                struct span part = part_of(s, &from, piece->position, piece->size);
                values[i] = load_span(s, &part, type);
            } else if (source == CONSTANTS) {
                values[i] = random_constant(m, type_of_size(m, piece->size));
            } else if (source < LOADS) {
                values[i] = whole ? bits_for(m, whole, piece) : int_constant(type, (int64_t)bytes);
            }
            if (pass == 0)
                continue;
            struct span part = part_of(s, &to, piece->offset, piece->size);
            store_span(s, &part, values[i]);
            interrupt(s, &run);
        }
    }
    return true;
}

// Assembles an integer or a vector.
bool load_run_statement(struct memory_model *s) {
    mutation *m = s->m;
    struct run run = random_run(m);
    struct span from;
    if (!pick_span(s, run.size, READABLE, &from))
        return false;
    LLVMTypeRef lane = int_type(m, 8 * run.pieces[0].size);
    unsigned lanes = MAX(ir_lane_bits(run.whole), 128) / ir_lane_bits(lane);
    bool is_lanes = swarm_allows(m, "vector", 45) && rng_percent(m->rng, 50);
    LLVMValueRef whole = is_lanes ? value_to_store(s, LLVMVectorType(lane, lanes)) : NULL;
    if (!is_lanes && rng_percent(m->rng, 15))
        whole = variable_value(m, run.whole);
    LLVMOpcode joiner = rng_percent(m->rng, 85) ? LLVMOr : LLVMAdd;
    for (const struct piece *piece = run.pieces; piece < run.pieces + run.count; piece++) {
        struct span part = part_of(s, &from, piece->offset, piece->size);
        LLVMValueRef value = load_span(s, &part, int_type(m, 8 * piece->size));
        value = LLVMBuildIntCast2(m->builder, value, is_lanes ? lane : run.whole,
                                  rng_percent(m->rng, 6), "");
        if (is_lanes) {
            LLVMValueRef at =
                int_constant(int_type(m, 32), piece->position * 8 / ir_lane_bits(lane));
            whole = LLVMBuildInsertElement(m->builder, whole, value, at, "");
        } else {
            if (piece->position > 0)
                value = LLVMBuildShl(m->builder, value,
                                     int_constant(run.whole, 8 * (int64_t)piece->position), "");
            whole = whole ? LLVMBuildBinOp(m->builder, joiner, whole, value, "") : value;
        }
        interrupt(s, &run);
    }
    take(s, offer(m, whole));
    return true;
}
