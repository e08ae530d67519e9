// Casts between integers and pointers, and bitcasts.
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

// Up to 64 bits of a value, from any position among its packed lanes.
static cell gather_bits(struct machine *vm, const struct type *type, const cell *value,
                        uint64_t position, unsigned width) {
    struct taint taint = {0};
    uint64_t bits = 0, unfixed = 0;
    for (unsigned done = 0; done < width;) {
        const uint64_t lane = (position + done) / type->bits;
        const unsigned in_lane = (position + done) % type->bits, skipped = in_lane % 64;
        const cell *source = &value[lane * type->words + in_lane / 64];
        const unsigned available = word_bits(type, in_lane / 64);
        if (!done && !skipped && available == width)
            return *source;
        const unsigned taken = MIN(available - skipped, width - done);
        const uint64_t open = source->unfixed >> skipped & low_bits(taken);
        bits |= (source->bits >> skipped & low_bits(taken)) << done;
        unfixed |= open << done;
        if (open)
            taint_add_cells(&taint, source, 1);
        done += taken;
    }
    return tainted_cell(bits, unfixed, vm_unfixed_here(vm, taint));
}

void op_bitcast(struct machine *vm, const struct op *op) {
    const struct type *type = op->type;
    cell *out = vm_out(vm, op);
    for (uint64_t lane = 0; lane < type->lanes; lane++, out += type->words) {
        for (unsigned word = 0; word < type->words; word++)
            out[word] = gather_bits(vm, op->from, vm_in(vm, op, 0), lane * type->bits + 64 * word,
                                    word_bits(type, word));
        const struct taint taint = taint_of(out, type->words);
        if (taint.kind == CELL_POISON)
            vm_fill_poison(type->scalar, out, taint.origin);
    }
}

static bool fits(struct machine *vm, const struct type *from, const cell *lane, unsigned bits,
                 bool is_signed) {
    vm_bounds(from, lane, is_signed, vm->scratch[0], vm->scratch[1]);
    return vm_number_fits(vm->scratch[0], bits, is_signed) &&
           vm_number_fits(vm->scratch[1], bits, is_signed);
}

static bool breaks_flags(struct machine *vm, const struct type *from, const struct type *to,
                         unsigned flags, const cell *lane) {
    return (flags & FLAG_NNEG && vm_sign(from, lane) != 0) ||
           (flags & FLAG_NUW && !fits(vm, from, lane, to->bits, false)) ||
           (flags & FLAG_NSW && !fits(vm, from, lane, to->bits, true));
}

// The low bits of an address still give differences, and what is not zero stays so when widened.
static bool keeps_kind(const cell *value, unsigned from_bits, unsigned to_bits) {
    if (value->kind == CELL_ADDRESS || value->kind == CELL_NEGATED)
        return to_bits < from_bits;
    return value->kind == CELL_NONZERO && to_bits > from_bits;
}

void vm_resize(struct machine *vm, const struct type *from, const struct type *to, bool is_signed,
               unsigned flags, const cell *lane, cell *out) {
    const struct taint taint = vm_unfixed_here(vm, taint_of(lane, from->words));
    if (taint.kind == CELL_POISON || breaks_flags(vm, from, to, flags, lane)) {
        vm_guess_if(vm, is_open(lane, from->words));
        vm_fill_poison(to, out, taint.kind == CELL_POISON ? taint.origin : vm->op->origin);
        return;
    }
    const cell top = lane[from->words - 1];
    const unsigned top_bits = word_bits(from, from->words - 1);
    const uint64_t sign = is_signed ? -(top.bits >> (top_bits - 1) & 1) : 0;
    const uint64_t open_sign = is_signed ? -(top.unfixed >> (top_bits - 1) & 1) : 0;
    for (unsigned word = 0; word < to->words; word++) {
        const unsigned had = word < from->words ? word_bits(from, word) : 0;
        const unsigned has = word_bits(to, word);
        const cell source = had ? lane[word] : (cell){0};
        const uint64_t bits = (source.bits | (sign & ~low_bits(had))) & low_bits(has);
        const uint64_t unfixed = (source.unfixed | (open_sign & ~low_bits(had))) & low_bits(has);
        if (had == has)
            out[word] = source;
        else if (unfixed && to->words == 1 && keeps_kind(&source, had, has))
            out[word] = (cell){bits, unfixed, source.tag, source.kind};
        else
            out[word] = tainted_cell(bits, unfixed, taint);
    }
}

// trunc, zext, sext, inttoptr and ptrtoint. The op's code says whether it extends the sign.
void op_resize(struct machine *vm, const struct op *op) {
    const struct type *from = op->from->scalar, *to = op->type->scalar;
    for (unsigned i = 0; i < op->type->lanes; i++) {
        const cell *lane = vm_in(vm, op, 0) + i * from->words;
        cell *out = vm_out(vm, op) + i * to->words;
        cell address;
        if (from->kind == TYPE_POINTER) {
            address = vm_visible_address(vm, *lane);
            lane = &address;
        }
        // LangRef: the integer value of a non-integral pointer may differ at each cast.
        if (from->holds_reference && lane->kind == CELL_ADDRESS)
            vm_fill_unfixed(to, out, vm_unfixed_here(vm, (struct taint){0}));
        else
            vm_resize(vm, from, to, op->code, op->flags, lane, out);
    }
}

// LangRef, ptrtoaddr: it captures the address, but not the provenance.
void op_address(struct machine *vm, const struct op *op) {
    op_resize(vm, op);
    for (unsigned i = 0; i < op->type->lanes; i++)
        vm_pass_through(vm, vm_out(vm, op) + i, ARG_RETURNS_NO_READ | ARG_RETURNS_NO_WRITE);
}
