// A short run of accesses to one small buffer, so that they overlap or adjoin: plain, volatile,
// atomic and masked ones, and the memory intrinsics.
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/memory/masked.h"
#include "mutators/toolkit/toolkit.h"

struct run {
    struct buffer buffer;
    struct buffer alias;   // The same memory, perhaps through another pointer.
    unsigned offset, size; // Of the last access.
    LLVMValueRef result;   // What has been read so far, mixed.
};

struct address {
    LLVMValueRef pointer;
    unsigned alignment;
};

static unsigned nearby_offset(mutation *m, const struct run *run, unsigned size) {
    const int offsets[] = {
        (int)run->offset,
        (int)(run->offset + run->size),
        (int)(run->offset + run->size),
        (int)(run->offset - size),
        (int)(run->offset + run->size - size),
        (int)(run->offset + rng_below(m->rng, run->size + size) - size + 1),
    };
    int offset = RNG_PICK(m->rng, offsets), last = (int)(run->buffer.size - size);
    return CLAMP(offset, 0, last);
}

static struct address next_address(mutation *m, struct run *run, unsigned size, bool is_aligned) {
    LLVMTypeRef i64 = int_type(m, 64);
    unsigned offset = nearby_offset(m, run, size);
    if (is_aligned)
        offset -= offset % size;
    run->offset = offset;
    run->size = size;
    unsigned alignment = 1U << g_bit_nth_lsf(offset | 16, -1);
    LLVMValueRef pointer = rng_percent(m->rng, 30) ? run->alias.start : run->buffer.start;
    unsigned stride = 1U << rng_below(m->rng, 4);
    if (!is_aligned && offset + 3 * stride + size <= run->buffer.size && rng_percent(m->rng, 18)) {
        LLVMTypeRef type = nearby_integer_type(m);
        LLVMValueRef index = variable_value(m, type);
        index =
            LLVMBuildAnd(m->builder, index, int_constant(type, ir_lane_bits(type) > 2 ? 3 : 1), "");
        pointer = element_address(m, int_type(m, stride * 8), pointer, index);
        alignment = MIN(alignment, stride);
    }
    if (offset > 0)
        pointer = element_address(m, int_type(m, 8), pointer, int_constant(i64, offset));
    return (struct address){pointer, is_aligned || rng_percent(m->rng, 70) ? alignment : 1};
}

static void keep(mutation *m, struct run *run, LLVMValueRef value) {
    offer(m, value);
    if (run->result && LLVMTypeOf(run->result) == LLVMTypeOf(value) &&
        is_integral(LLVMTypeOf(value)))
        value = build_binary(m, rng_percent(m->rng, 50) ? "sub" : "xor", run->result, value);
    else if (run->result)
        consume(m, run->result);
    run->result = value;
}

static LLVMTypeRef fitting_type(mutation *m, const struct run *run) {
    LLVMTypeRef type = storable_type(m);
    if (run->size <= 8 && rng_percent(m->rng, 35))
        return int_type(m, run->size * 8);
    return total_bits(type) / 8 <= run->buffer.size ? type : int_type(m, 64);
}

static void load(mutation *m, struct run *run) {
    LLVMTypeRef type = fitting_type(m, run);
    struct address address = next_address(m, run, total_bits(type) / 8, false);
    LLVMValueRef value = load_number(m, type, address.pointer, address.alignment);
    LLVMSetVolatile(value, rng_percent(m->rng, 4));
    keep(m, run, rng_percent(m->rng, 35) ? operate_on(m, COMPUTATIONS, value) : value);
}

static void store(mutation *m, struct run *run) {
    LLVMTypeRef type = fitting_type(m, run);
    LLVMValueRef value =
        rng_percent(m->rng, 35) ? random_constant(m, type) : build_operand(m, type, 1);
    struct address address = next_address(m, run, total_bits(type) / 8, false);
    LLVMValueRef access = store_number(m, value, address.pointer, address.alignment);
    LLVMSetVolatile(access, rng_percent(m->rng, 4));
}

static void update(mutation *m, struct run *run) {
    LLVMTypeRef type = fitting_type(m, run);
    struct address address = next_address(m, run, total_bits(type) / 8, false);
    LLVMValueRef old = offer(m, load_number(m, type, address.pointer, address.alignment));
    if (rng_percent(m->rng, 25))
        store(m, run);
    LLVMValueRef value =
        rng_percent(m->rng, 50) ? operate_on(m, BINARY, old) : build_expression(m, type, 0);
    store_number(m, value, address.pointer, address.alignment);
}

// Reads or writes one integer in pieces, in either order of significance.
static void piecewise(mutation *m, struct run *run) {
    unsigned pieces = rng_percent(m->rng, 50) ? 2 : rng_between(m->rng, 3, 4);
    unsigned size = 1U << rng_below(m->rng, pieces == 2 ? 3 : 2);
    LLVMTypeRef piece = int_type(m, size * 8),
                whole = int_type(m, size * 8 * (pieces + pieces % 2));
    LLVMValueRef start = next_address(m, run, pieces * size, false).pointer;
    bool writes = rng_percent(m->rng, 50), big_endian = rng_percent(m->rng, 35);
    LLVMValueRef value = writes ? variable_value(m, whole) : NULL;
    for (unsigned i = 0; i < pieces; i++) {
        LLVMValueRef address = element_address(m, piece, start, int_constant(int_type(m, 64), i));
        LLVMValueRef shift = int_constant(whole, (big_endian ? pieces - 1 - i : i) * size * 8);
        if (writes) {
            LLVMValueRef part = LLVMBuildLShr(m->builder, value, shift, "");
            store_number(m, LLVMBuildTrunc(m->builder, part, piece, ""), address, 1);
        } else {
            LLVMValueRef part = load_number(m, piece, address, 1);
            part = LLVMBuildIntCast2(m->builder, part, whole, rng_percent(m->rng, 10), "");
            part = LLVMBuildShl(m->builder, part, shift, "");
            value = value ? LLVMBuildOr(m->builder, value, part, "") : part;
        }
        if (rng_percent(m->rng, 8))
            store(m, run);
    }
    if (!writes)
        keep(m, run, value);
}

static void block_operation(mutation *m, struct run *run) {
    LLVMTypeRef i64 = int_type(m, 64);
    unsigned size = rng_between(m->rng, 1, MIN(run->buffer.size, 40));
    LLVMValueRef length = int_constant(i64, size);
    if (rng_percent(m->rng, 20))
        length = LLVMBuildAnd(m->builder, variable_value(m, i64), length, "");
    struct address to = next_address(m, run, size, false);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 35) {
        LLVMBuildMemSet(m->builder, to.pointer, any_value(m, int_type(m, 8)), length, to.alignment);
    } else if (roll < 70) {
        struct address from = next_address(m, run, size, false);
        LLVMBuildMemMove(m->builder, to.pointer, to.alignment, from.pointer, from.alignment,
                         length);
    } else {
        LLVMValueRef spare = new_stack_slot(m, LLVMArrayType2(int_type(m, 8), size));
        LLVMBuildMemCpy(m->builder, spare, 1, to.pointer, to.alignment, length);
        if (rng_percent(m->rng, 50))
            store(m, run);
        to = next_address(m, run, size, false);
        LLVMBuildMemCpy(m->builder, to.pointer, to.alignment, spare, 1, length);
    }
}

static void atomic_operation(mutation *m, struct run *run) {
    static const LLVMAtomicOrdering orderings[] = {LLVMAtomicOrderingMonotonic,
                                                   LLVMAtomicOrderingSequentiallyConsistent};
    unsigned size = 1U << rng_below(m->rng, 4), roll = rng_below(m->rng, 100);
    LLVMTypeRef type = int_type(m, size * 8);
    LLVMAtomicOrdering ordering = RNG_PICK(m->rng, orderings);
    LLVMValueRef operand = any_value(m, type), pointer = next_address(m, run, size, true).pointer;
    if (roll < 12) {
        LLVMSetOrdering(store_number(m, operand, pointer, size), ordering);
    } else if (roll < 24) {
        LLVMValueRef value = load_number(m, type, pointer, size);
        LLVMSetOrdering(value, ordering);
        keep(m, run, value);
    } else if (roll < 40) {
        LLVMValueRef pair = LLVMBuildAtomicCmpXchg(m->builder, pointer, any_value(m, type), operand,
                                                   ordering, ordering, false);
        keep(m, run, LLVMBuildExtractValue(m->builder, pair, rng_below(m->rng, 2), ""));
    } else {
        LLVMAtomicRMWBinOp kind =
            rng_between(m->rng, LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpUMin);
        if (rng_percent(m->rng, 30))
            operand = build_binary(m, "shl", int_constant(type, 1), operand);
        LLVMValueRef old = LLVMBuildAtomicRMW(m->builder, kind, pointer, operand, ordering, false);
        offer(m, offer(m, operand));
        if (roll < 85)
            keep(m, run, roll < 65 ? operate_on(m, INT_COMPARES | BITWISE | ARITHMETIC, old) : old);
    }
}

static void masked_operation(mutation *m, struct run *run) {
    static const char *const names[][2] = {
        {"llvm.masked.load", "llvm.masked.store"},
        {"llvm.masked.expandload", "llvm.masked.compressstore"},
        {"llvm.masked.gather", "llvm.masked.scatter"},
    };
    LLVMTypeRef lane = storable_lane_type(m);
    unsigned lanes = 2U << rng_below(m->rng, 3);
    while (lanes * ir_lane_bits(lane) > run->buffer.size * 8)
        lanes /= 2;
    LLVMTypeRef type = LLVMVectorType(lane, lanes);
    unsigned kind = rng_percent(m->rng, 50) ? 0 : rng_between(m->rng, 1, 2);
    bool writes = rng_percent(m->rng, 45);
    LLVMValueRef stored = writes ? without_nans(m, any_value(m, type)) : NULL;
    LLVMValueRef pointer = next_address(m, run, total_bits(type) / 8, false).pointer;
    if (kind == 2) {
        LLVMTypeRef indices = LLVMVectorType(int_type(m, 8U << rng_below(m->rng, 4)), lanes);
        LLVMValueRef index = any_value(m, indices);
        index = LLVMBuildAnd(m->builder, index, int_constant(indices, lanes - 1), "");
        pointer = element_address(m, lane, pointer, index);
    }
    LLVMValueRef result =
        call_masked(m, names[kind][writes], type, stored, pointer, any_mask(m, type));
    if (!writes)
        keep(m, run, result);
}

// On the stack, where scalar replacement and dead-store elimination can see all of it.
static struct buffer stack_copy(mutation *m, struct buffer source) {
    source.size = MIN(source.size, 48);
    LLVMValueRef slot = new_stack_slot(m, LLVMArrayType2(int_type(m, 8), source.size));
    LLVMSetAlignment(slot, 16);
    LLVMValueRef size = int_constant(int_type(m, 64), source.size);
    if (rng_percent(m->rng, 50))
        LLVMBuildMemCpy(m->builder, slot, 16, source.start, 16, size);
    else
        LLVMBuildMemSet(m->builder, slot, any_value(m, int_type(m, 8)), size, 16);
    return (struct buffer){slot, source.size};
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    static void (*const accesses[])(mutation *, struct run *) = {
        load, load, store, store, store, update, update, piecewise, block_operation};
    LLVMTypeRef element = storable_lane_type(m);
    struct run run = {.buffer = pick_buffer(m, element, 16 * rng_between(m->rng, 1, 4)), .size = 4};
    bool on_stack = rng_percent(m->rng, 35);
    if (on_stack)
        run.buffer = stack_copy(m, run.buffer);
    run.alias = !on_stack && rng_percent(m->rng, 40) ? hide_buffer(m, run.buffer) : run.buffer;
    if (rng_percent(m->rng, 50))
        run.buffer = run.alias;
    run.offset = rng_below(m->rng, run.buffer.size / 8) * 4;
    for (unsigned count = rng_between(m->rng, 2, 5); count > 0; count--) {
        if (swarm_allows(m, "atomicrmw", 20) && rng_percent(m->rng, 40))
            atomic_operation(m, &run);
        else if (swarm_allows(m, "llvm.masked.load", 25) && rng_percent(m->rng, 45))
            masked_operation(m, &run);
        else
            RNG_PICK(m->rng, accesses)(m, &run);
    }
    if (on_stack)
        load(m, &run);
    if (!on_stack || rng_percent(m->rng, 30))
        observe_buffer(m, run.buffer);
    if (run.result)
        consume(m, run.result);
    return true;
}

const struct mutator access_memory_mutator = {has_room, rewrite};
