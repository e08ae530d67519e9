// A load from a constant table at an index that varies. The optimizer can turn a test of it into a
// test of the index, and see through tables with a pattern.
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/memory/addresses.h"
#include "mutators/toolkit/memory/layouts.h"

enum { MAX_ROWS = 128, PALETTE = 3 };

static LLVMValueRef new_table(mutation *m, LLVMValueRef *rows, unsigned count) {
    LLVMValueRef table = new_global(m, "table", LLVMConstArray2(LLVMTypeOf(rows[0]), rows, count));
    LLVMSetLinkage(table, LLVMInternalLinkage);
    LLVMSetGlobalConstant(table, rng_percent(m->rng, 92));
    return table;
}

// Few values: at random, in turn, in one stretch, or all alike but for a row or two.
static void fill_rows(mutation *m, const LLVMValueRef *palette, LLVMValueRef *rows,
                      unsigned count) {
    unsigned pattern = rng_below(m->rng, 4), period = rng_between(m->rng, 1, PALETTE);
    unsigned first = rng_below(m->rng, count), last = rng_between(m->rng, first, count - 1);
    for (unsigned i = 0; i < count; i++) {
        const unsigned choices[] = {rng_below(m->rng, PALETTE), i % period, i >= first && i <= last,
                                    i == first || i == last};
        rows[i] = palette[choices[pattern]];
    }
}

static LLVMValueRef row_address(mutation *m, LLVMValueRef table, LLVMTypeRef row, unsigned count) {
    static const unsigned widths[] = {8, 16, 32, 32, 64, 64, 64, 128};
    LLVMTypeRef type = int_type(m, RNG_PICK(m->rng, widths));
    uint64_t stride = allocation_size(m, row);
    LLVMValueRef index =
        LLVMBuildURem(m->builder, variable_value(m, type),
                      rng_percent(m->rng, 50) ? int_constant(type, count)
                                              : opaque_constant(m, int_constant(type, count)),
                      "");
    unsigned roll = rng_below(m->rng, 100), bias = roll < 25 ? rng_below(m->rng, count) : 0;
    if (bias > 0)
        index = LLVMBuildSub(m->builder, index, int_constant(type, bias), "");
    // Bits that the scaling shifts out.
    unsigned lowest_lost = 64 - g_bit_nth_lsf(stride, -1);
    bool wraps = roll >= 80 && lowest_lost < ir_lane_bits(type);
    if (wraps) {
        LLVMValueRef noise = variable_value(m, type);
        noise = LLVMBuildShl(m->builder, noise, int_constant(type, lowest_lost), "");
        index = LLVMBuildOr(m->builder, index, noise, "");
    }
    LLVMValueRef path[] = {int_constant(int_type(m, 64), 0), index};
    bool is_whole = bias == 0 && rng_percent(m->rng, 50);
    return (wraps || rng_percent(m->rng, 25) ? LLVMBuildGEP2 : LLVMBuildInBoundsGEP2)(
        m->builder, is_whole ? LLVMArrayType2(row, count) : row,
        byte_address(m, table, (int64_t)(bias * stride)), path + !is_whole, 1 + is_whole, "");
}

static unsigned row_count(mutation *m) {
    return rng_between(m->rng, 2, rng_percent(m->rng, 75) ? 9 : 70);
}

static LLVMValueRef look_up_number(mutation *m) {
    LLVMTypeRef row = type_of_size(m, 1U << rng_below(m->rng, 4));
    if (ir_is_vector(row) || rng_percent(m->rng, 25))
        row = rng_percent(m->rng, 70) ? random_layout(m) : odd_type(m);
    unsigned count = allocation_size(m, row) > 16 ? rng_between(m->rng, 2, 5) : row_count(m);
    LLVMValueRef palette[PALETTE], rows[MAX_ROWS];
    for (unsigned i = 0; i < PALETTE; i++)
        palette[i] = random_constant(m, row);
    fill_rows(m, palette, rows, count);
    LLVMValueRef table = new_table(m, rows, count), sample = palette[rng_below(m->rng, 2)];
    LLVMTypeRef type = row;
    unsigned offset = 0;
    while (ir_is_aggregate(type)) {
        unsigned field = rng_below(m->rng, ir_element_count(type));
        offset += element_offset(m, type, field);
        sample = ir_constant_element(sample, field);
        type = LLVMTypeOf(sample);
    }
    if (type == row && total_bits(row) == 8 * allocation_size(m, row) &&
        rng_percent(m->rng, 30)) { // Read as rows of another size.
        unsigned size = count * allocation_size(m, row), stride = rng_between(m->rng, 1, 8);
        unsigned width = 1U << rng_below(m->rng, 4);
        width = MIN(width, allocation_size(m, row) * 2);
        offset = rng_below(m->rng, MIN(size - width, 8) + 1);
        count = MIN((size - width - offset) / stride + 1, INT8_MAX);
        row = LLVMArrayType2(int_type(m, 8), stride);
        type = int_type(m, 8 * width);
        sample = is_integer(LLVMTypeOf(sample))
                     ? LLVMBuildIntCast2(m->builder, sample, type, false, "")
                     : random_constant(m, type);
    }
    bool offsets_first = rng_percent(m->rng, 40);
    LLVMValueRef address =
        row_address(m, byte_address(m, table, offsets_first ? offset : 0), row, count);
    LLVMValueRef value =
        load_number(m, type, byte_address(m, address, offsets_first ? 0 : offset), 1);
    if (rng_percent(m->rng, 25))
        return value;
    if (is_floating(type))
        return LLVMBuildFCmp(m->builder, rng_between(m->rng, LLVMRealOEQ, LLVMRealUNE), value,
                             sample, "");
    if (rng_percent(m->rng, 25)) {
        LLVMValueRef mask = random_constant(m, type);
        value = LLVMBuildAnd(m->builder, value, mask, "");
        sample = LLVMBuildAnd(m->builder, sample, mask, "");
    }
    return LLVMBuildICmp(m->builder, rng_between(m->rng, LLVMIntEQ, LLVMIntSLE), value, sample, "");
}

static LLVMValueRef look_up_pointer(mutation *m) {
    LLVMTypeRef type = int_type(m, 8U << rng_below(m->rng, 4));
    LLVMValueRef palette[PALETTE], rows[MAX_ROWS];
    for (unsigned i = 0; i < PALETTE; i++) {
        rows[0] = random_constant(m, type);
        rows[1] = random_constant(m, type);
        LLVMValueRef target = new_table(m, rows, 2);
        palette[i] = byte_address(m, target, rng_percent(m->rng, 25) ? ir_lane_bits(type) / 8 : 0);
    }
    unsigned count = rng_between(m->rng, 2, 8);
    fill_rows(m, palette, rows, count);
    LLVMValueRef address = row_address(m, new_table(m, rows, count), pointer_type(m), count);
    LLVMValueRef pointer = LLVMBuildLoad2(m->builder, pointer_type(m), address, "");
    if (rng_percent(m->rng, 25))
        return LLVMBuildICmp(m->builder, LLVMIntEQ, pointer, palette[0], "");
    return load_number(m, type, pointer, 1);
}

// A de Bruijn sequence of 2^order bits, by always appending a 1 where that gives a new window.
static uint64_t de_bruijn(unsigned order) {
    unsigned bits = 1U << order;
    uint64_t sequence = 0, seen = 1;
    for (unsigned i = order; i < bits; i++) {
        sequence = sequence << 1 | 1;
        sequence ^= seen >> (sequence & (bits - 1)) & 1;
        seen |= UINT64_C(1) << (sequence & (bits - 1));
    }
    return sequence;
}

// Counts trailing zeros by a perfect hash of the lowest bit, perhaps with a fault.
static LLVMValueRef look_up_bit(mutation *m) {
    unsigned order = rng_between(m->rng, 4, 6), bits = 1U << order;
    unsigned window = order + rng_percent(m->rng, 25);
    LLVMTypeRef type = int_type(m, bits), row = int_type(m, 8U << rng_below(m->rng, 4));
    uint64_t factor = de_bruijn(order);
    LLVMValueRef rows[MAX_ROWS];
    for (unsigned i = 0; i < 1U << window; i++)
        rows[i] = int_constant(row, rng_below(m->rng, bits + 2));
    for (unsigned i = 0; i < bits; i++)
        rows[(factor << i << (64 - bits)) >> (64 - window)] = int_constant(row, i);
    if (rng_percent(m->rng, 30)) {
        unsigned faulty = rng_below(m->rng, 1U << window);
        rows[faulty] = random_constant_within(m, row, -1, (int)bits);
    }
    LLVMValueRef value = variable_value(m, type), table = new_table(m, rows, 1U << window);
    value = LLVMBuildAnd(m->builder, LLVMBuildNeg(m->builder, value, ""), value, "");
    value = LLVMBuildMul(m->builder, value, int_constant(type, (int64_t)factor), "");
    value = LLVMBuildLShr(m->builder, value, int_constant(type, bits - window), "");
    value = LLVMBuildIntCast2(m->builder, value, int_type(m, 64), false, "");
    LLVMTypeRef read = rng_percent(m->rng, 90) ? row : int_type(m, 8);
    return load_number(m, read, element_address(m, row, table, value), 1);
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    unsigned roll = rng_below(m->rng, 100);
    LLVMValueRef value = (roll < 78   ? look_up_number
                          : roll < 90 ? look_up_pointer
                                      : look_up_bit)(m);
    consume(m, offer(m, value));
    return true;
}

const struct mutator add_table_mutator = {NULL, rewrite};
