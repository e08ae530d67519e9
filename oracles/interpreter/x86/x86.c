// Masks, and the operations that only move lanes. A lane of the result is unfixed if a lane that it
// is computed from is, and may be poison if that is poison or undef.
#include "oracles/interpreter/x86/lane.h"

// That bit of the call's mask, as a cell. A poison integer has only poison bits.
static cell mask_bit(const struct machine *vm, const struct x86_call *call, unsigned lane) {
    const struct type *type = call->mask.type;
    const cell *holder = vm_slot(vm, call->mask.slot) + (type->is_vector ? lane : 0);
    const unsigned bit = type->is_vector ? type->bits - 1 : lane;
    return tainted_cell(holder->bits >> bit & 1, holder->unfixed >> bit & 1, taint_of(holder, 1));
}

static bool is_enabled(struct lane *it, unsigned lane) {
    const cell bit = mask_bit(it->vm, it->call, lane);
    taint_add_cells(&it->taint, &bit, 1);
    return bit.bits;
}

static cell passed_through(const struct machine *vm, const struct x86_call *call, unsigned lane) {
    return call->passthrough.type ? vm_slot(vm, call->passthrough.slot)[lane] : fixed_cell(0);
}

static cell compress(struct lane *it) {
    for (unsigned i = 0, placed = 0; i < it->type->lanes; i++) {
        if (is_enabled(it, i) && placed++ == it->index)
            return *cell_of(it, 0, i);
    }
    return passed_through(it->vm, it->call, it->index);
}

static cell expand(struct lane *it) {
    unsigned taken = 0;
    for (unsigned i = 0; i < it->index; i++)
        taken += is_enabled(it, i);
    return *cell_of(it, 0, taken);
}

static cell insert_float(const struct lane *it) {
    if (it->immediate >> it->index & 1)
        return fixed_cell(0);
    return (it->immediate >> 4 & 3) == it->index ? *cell_of(it, 1, it->immediate >> 6)
                                                 : *cell_of(it, 0, it->index);
}

static cell permute(struct lane *it) {
    const uint64_t control = bits_of(it, 1, it->index);
    const unsigned lanes = it->type->lanes;
    if (it->operation == X86_PERMUTE)
        return *cell_of(it, 0, control % lanes);
    if (it->operation == X86_PERMUTE_TWO)
        return *cell_of(it, control & lanes ? 2 : 0, control % lanes);
    if (it->operation == X86_SHUFFLE_BYTES && control & 0x80)
        return fixed_cell(0);
    return *cell_of(it, 0, it->block_start + (control >> (it->bits == 64)) % it->block_lanes);
}

static bool works_on_reals(const struct lane *it) {
    if (it->operation == X86_ADD_PAIRS || it->operation == X86_SUBTRACT_PAIRS)
        return it->type->format;
    return it->operation >= X86_ADD && it->operation <= X86_FROM_UNSIGNED;
}

// A lane that is only moved, or that floats.c computes, keeps the bits that are fixed.
static cell compute(struct lane *it) {
    switch (it->operation) {
    case X86_SHUFFLE_BYTES:
    case X86_PERMUTE_WITHIN_BLOCKS:
    case X86_PERMUTE:
    case X86_PERMUTE_TWO:
        return permute(it);
    case X86_COMPRESS:
        return compress(it);
    case X86_EXPAND:
        return expand(it);
    case X86_BLEND:
        return *cell_of(it, signed_of(it, 2, it->index) < 0, it->index);
    case X86_INSERT_FLOAT:
        return insert_float(it);
    default:
        return works_on_reals(it) ? x86_real_lane(it)
                                  : fixed_cell(x86_integer_lane(it) & low_bits(it->bits));
    }
}

static cell compute_under_mask(struct lane *it) {
    const bool converts =
        it->operation >= X86_CONVERT_FLOAT && it->operation <= X86_NARROW_UNSIGNED;
    if (it->call->intrinsic->is_scalar && it->index > 0)
        return *cell_of(it, it->operation == X86_FIX_UP, it->index);
    if (converts && it->index >= source_type(it, 0)->lanes)
        return fixed_cell(0);
    if (it->call->mask.type && it->operation != X86_COMPRESS && !is_enabled(it, it->index))
        return passed_through(it->vm, it->call, it->index);
    return compute(it);
}

// An unfixed index or mask may pick any lane of any operand.
static bool has_poison_or_undef(const struct machine *vm, const struct x86_call *call) {
    struct taint taint = {0};
    for (unsigned i = 0; i <= call->source_count; i++) {
        const struct operand *operand =
            i < call->source_count ? &call->sources[i] : &call->passthrough;
        if (operand->type)
            taint_add_cells(&taint, vm_slot(vm, operand->slot), operand->type->cells);
    }
    return taint.kind == CELL_POISON || taint.kind == CELL_UNDEF;
}

void op_x86(struct machine *vm, const struct op *op) {
    const struct x86_call *call = op->detail;
    struct lane lane = {.vm = vm,
                        .call = call,
                        .operation = call->intrinsic->operation,
                        .type = op->type,
                        .immediate = call->immediate};
    vm_charge(vm, 2 * source_type(&lane, 0)->cells);
    lane.bits = is_aggregate(op->type) ? source_type(&lane, 1)->bits : op->type->bits;
    lane.block_lanes = BLOCK_BITS / lane.bits;
    for (; lane.index < op->type->cells; lane.index++) {
        lane.block_start = lane.index - lane.index % lane.block_lanes;
        lane.taint = (struct taint){0};
        const cell result = compute_under_mask(&lane);
        const unsigned bits = is_aggregate(op->type) && !lane.index ? 1 : lane.bits;
        const bool may_be_poison = lane.taint.kind == CELL_UNFIXED ? has_poison_or_undef(vm, call)
                                                                   : lane.taint.kind != CELL_FIXED;
        vm_out(vm, op)[lane.index] =
            lane.taint.kind == CELL_FIXED ? result
            : may_be_poison               ? poison_cell(vm_doubtful_origin(vm, lane.taint))
                            : tainted_cell(0, low_bits(bits), vm_unfixed_here(vm, lane.taint));
    }
}

// A gather or a scatter may have fewer offsets than lanes.
static bool is_accessed(const struct x86_call *call, unsigned lane) {
    return !call->offsets.type || lane < call->offsets.type->lanes;
}

void op_x86_mask(struct machine *vm, const struct op *op) {
    for (unsigned i = 0; i < op->from->lanes; i++)
        vm_out(vm, op)[i] =
            is_accessed(op->detail, i) ? mask_bit(vm, op->detail, i) : fixed_cell(0);
}

void op_x86_passthrough(struct machine *vm, const struct op *op) {
    for (unsigned i = 0; i < op->from->lanes; i++)
        vm_out(vm, op)[i] =
            is_accessed(op->detail, i) ? passed_through(vm, op->detail, i) : fixed_cell(0);
}

void op_x86_addresses(struct machine *vm, const struct op *op) {
    const struct x86_call *call = op->detail;
    for (unsigned i = 0; i < op->from->lanes && is_accessed(call, i); i++) {
        cell *address = vm_out(vm, op) + i;
        *address = *vm_slot(vm, call->address.slot);
        if (!mask_bit(vm, call, i).bits)
            continue;
        const uint64_t offset =
            vm_fixed(vm, vm_slot(vm, call->offsets.slot) + i, "the address of an access");
        address->bits += (uint64_t)sign_extend(offset, call->offsets.type->bits) * call->stride;
    }
}
