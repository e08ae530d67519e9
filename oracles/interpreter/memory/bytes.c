// Turns values into bytes and back.
#include "oracles/interpreter/machine/machine.h"

static uint32_t word_32_states(enum byte_state first) {
    return first | BYTE_REST * 0x01010100U;
}

static uint64_t wide_nonzero_states(void) {
    return BYTE_WIDE_NONZERO | FIXED_STATES * BYTE_REST << 8;
}

static void note_origin(struct object *object, uint64_t offset, uint64_t size, uint32_t origin) {
    for (uint64_t i = offset / 8; size && i <= (offset + size - 1) / 8; i++)
        object->origins[i] = origin;
}

static void note_holder(struct machine *vm, uint32_t tag, const struct object *holder) {
    struct provenance *provenance = vm_provenance(vm, &(cell){.tag = tag, .kind = CELL_ADDRESS});
    if (provenance)
        provenance->shallowest = MIN(provenance->shallowest, holder->depth);
}

// Adds a byte's taint, and returns its unfixed bits.
static uint8_t inspect_byte(struct machine *vm, const struct object *object, uint64_t offset,
                            struct taint *taint) {
    const uint32_t origin = object->origins[offset / 8];
    switch (object->states[offset]) {
    case BYTE_FIXED:
        return 0;
    case BYTE_UNWRITTEN:
        if (vm->chooses) {
            object->data[offset] = vm_choose(vm) >> offset % 8 * 8;
            return 0;
        }
        taint_add(taint, CELL_UNDEF, vm->op->origin);
        return 0xff;
    case BYTE_POISON:
        taint_add(taint, CELL_POISON, origin);
        return 0xff;
    case BYTE_ABSENT:
        vm_undefined(vm, "it reads past the last variadic argument");
    case BYTE_UNDEF:
    case BYTE_PADDED:
        taint_add(taint, CELL_UNDEF, origin);
        return object->masks[offset];
    default:
        taint_add(taint, CELL_UNFIXED, origin ? origin : vm->op->origin);
        return object->masks[offset];
    }
}

// Reads a cell whose kind lasts only while its bytes stay together.
static bool read_whole(const struct object *object, uint64_t offset, unsigned size, cell *out) {
    uint64_t states = 0;
    *out = (cell){0};
    memcpy(&states, object->states + offset, size);
    memcpy(&out->bits, object->data + offset, size);
    if (states == (FIXED_STATES & low_bits(8 * size)))
        return true;
    memcpy(&out->unfixed, object->masks + offset, size);
    if (size == 8 && states == POINTER_STATES) {
        out->kind = CELL_ADDRESS;
        out->tag = object->tags[offset / 8];
    } else if (states == (size == 8 ? wide_nonzero_states() : word_32_states(BYTE_NONZERO))) {
        out->kind = CELL_NONZERO;
        out->tag = object->origins[offset / 8];
    } else if (size == 4 && states == word_32_states(BYTE_SELECTOR)) {
        out->kind = CELL_SELECTOR;
    }
    return out->kind != CELL_FIXED;
}

static cell read_bits(struct machine *vm, struct place from, uint64_t position, unsigned width) {
    const uint64_t offset = from.offset + position / 8;
    const unsigned skipped = position % 8;
    cell whole;
    if (!skipped && width % 8 == 0 && read_whole(from.object, offset, width / 8, &whole))
        return whole;
    struct taint taint = {0};
    uint128 bits = 0, unfixed = 0;
    for (unsigned i = 0; 8 * i < skipped + width; i++) {
        unfixed |= (uint128)inspect_byte(vm, from.object, offset + i, &taint) << 8 * i;
        bits |= (uint128)from.object->data[offset + i] << 8 * i;
    }
    return tainted_cell((uint64_t)(bits >> skipped) & low_bits(width),
                        (uint64_t)(unfixed >> skipped) & low_bits(width), taint);
}

// LangRef, load: a value that does not fill its bytes must have been stored as that type. Zeroed
// memory is let through, as zeroinitializer and calloc give it.
static bool has_padding_of(struct place from, const struct type *type) {
    const uint8_t *states = from.object->states + from.offset;
    const uint8_t *data = from.object->data + from.offset;
    const uint64_t last = type->size - 1;
    const uint8_t padding = 0xff << (uint64_t)type->bits * type->lanes % 8;
    if (states[last] == BYTE_PADDED)
        return (from.object->masks[from.offset + last] & padding) == padding;
    for (uint64_t i = 0; i <= last; i++) {
        if (states[i] != BYTE_FIXED || data[i])
            return false;
    }
    return true;
}

// LLVM turns small copies and neighbouring loads into one integer load, though poison in one byte
// then spreads to the others.
static void note_widening(struct machine *vm, struct place from, const struct type *type) {
    const uint8_t *states = from.object->states + from.offset;
    const uint64_t lane_size = type->bits % 8 ? type->size : type->bits / 8;
    if (!memchr(states, BYTE_POISON, type->size))
        return;
    for (uint64_t i = 0; i < type->size; i++)
        vm_guess_if(vm, (states[i] == BYTE_POISON) != (states[i - i % lane_size] == BYTE_POISON));
}

void vm_read(struct machine *vm, struct place from, const struct type *type, cell *out) {
    if (from.reads_poison) {
        vm_fill_poison(type, out, vm->op->origin);
        return;
    }
    for (uint64_t i = 0; type->cells && i < type->count; i++) {
        const struct field field = field_of(type, i);
        vm_read(vm, (struct place){from.object, from.offset + field.offset, false}, field.type,
                out + field.cell);
    }
    const bool is_undef = (uint64_t)type->bits * type->lanes % 8 && !has_padding_of(from, type);
    if (vm->chooses && type->lanes)
        note_widening(vm, from, type);
    for (uint64_t lane = 0; lane < type->lanes; lane++, out += type->words) {
        for (unsigned word = 0; word < type->words; word++)
            out[word] = read_bits(vm, from, lane * type->bits + 64 * word, word_bits(type, word));
        if (type->words == 1 && !is_undef)
            continue;
        const struct taint taint = taint_of(out, type->words);
        if (taint.kind == CELL_POISON)
            vm_fill_poison(type->scalar, out, taint.origin);
        else if (is_undef)
            vm_fill_unfixed(type->scalar, out, (struct taint){CELL_UNDEF, vm->op->origin});
    }
}

static enum byte_state state_for(const cell *value, uint8_t mask) {
    if (value->kind == CELL_POISON)
        return BYTE_POISON;
    return !mask ? BYTE_FIXED : value->kind == CELL_UNDEF ? BYTE_UNDEF : BYTE_UNFIXED;
}

static void write_bytes(struct machine *vm, struct object *object, uint64_t offset, unsigned size,
                        const cell *value) {
    uint64_t states = FIXED_STATES;
    memcpy(object->data + offset, &value->bits, size);
    if (value->kind != CELL_FIXED) {
        memcpy(object->masks + offset, &value->unfixed, size);
        note_origin(object, offset, size, cell_origin(value));
    }
    if (value->kind == CELL_ADDRESS && size == 8) {
        states = POINTER_STATES;
        object->tags[offset / 8] = value->tag;
        note_holder(vm, value->tag, object);
    } else if (size == 8 && value->kind == CELL_NONZERO) {
        states = wide_nonzero_states();
    } else if (size == 4 && (value->kind == CELL_NONZERO || value->kind == CELL_SELECTOR)) {
        states = word_32_states(value->kind == CELL_NONZERO ? BYTE_NONZERO : BYTE_SELECTOR);
    } else if (value->kind != CELL_FIXED) {
        states = 0;
        for (unsigned i = 0; i < size; i++)
            states |= (uint64_t)state_for(value, value->unfixed >> 8 * i) << 8 * i;
    }
    memcpy(object->states + offset, &states, size);
}

// Adds bits to bytes that start as fixed zeros.
static void merge_bits(struct place to, uint64_t position, unsigned width, const cell *value) {
    struct object *object = to.object;
    const unsigned skipped = position % 8;
    const uint128 bits = (uint128)value->bits << skipped;
    const uint128 unfixed = (uint128)(value->unfixed & low_bits(width)) << skipped;
    for (unsigned i = 0; 8 * i < skipped + width; i++) {
        const uint64_t offset = to.offset + position / 8 + i;
        const uint8_t mask = unfixed >> 8 * i;
        const enum byte_state state = state_for(value, mask);
        object->data[offset] |= (uint8_t)(bits >> 8 * i);
        object->masks[offset] |= mask;
        if (state != BYTE_FIXED &&
            (object->states[offset] == BYTE_FIXED || state < object->states[offset])) {
            object->states[offset] = state;
            object->origins[offset / 8] = cell_origin(value);
        }
    }
}

static void write_packed(struct place to, const struct type *type, const cell *value) {
    struct object *object = to.object;
    memset(object->data + to.offset, 0, type->size);
    memset(object->masks + to.offset, 0, type->size);
    memset(object->states + to.offset, BYTE_FIXED, type->size);
    for (uint64_t lane = 0; lane < type->lanes; lane++) {
        for (unsigned word = 0; word < type->words; word++)
            merge_bits(to, lane * type->bits + 64 * word, word_bits(type, word), value++);
    }
    const unsigned used = (uint64_t)type->bits * type->lanes % 8;
    const uint64_t last = to.offset + type->size - 1;
    if (used && object->states[last] != BYTE_POISON) {
        object->states[last] = BYTE_PADDED;
        object->masks[last] |= 0xff << used;
    }
}

void vm_write(struct machine *vm, struct place to, const struct type *type, const cell *value) {
    if (is_aggregate(type)) {
        vm_mark_bytes(vm, to, type->size, BYTE_UNWRITTEN); // Padding becomes undef.
        for (uint64_t i = 0; type->cells && i < type->count; i++) {
            const struct field field = field_of(type, i);
            vm_write(vm, (struct place){to.object, to.offset + field.offset, false}, field.type,
                     value + field.cell);
        }
    } else if (type->bits % 8) {
        // Lanes that share a byte share its poison here. LangRef does not say that they do.
        vm_guess_if(vm, is_partly_poison(value, type->cells));
        // The padded byte does not remember that it holds undef.
        for (unsigned i = 0; i < type->cells; i++)
            vm->result->deviations |= value[i].kind == CELL_UNDEF ? DEVIATION_UNDEF : 0;
        write_packed(to, type, value);
    } else {
        for (unsigned lane = 0; lane < type->lanes; lane++) {
            for (unsigned word = 0; word < type->words; word++) {
                write_bytes(vm, to.object, to.offset, word_bits(type, word) / 8, value++);
                to.offset += word_bits(type, word) / 8;
            }
        }
    }
}

// Pieces of an address must not join pieces of another.
static void break_cut_pointers(uint8_t *states, uint64_t size) {
    for (uint64_t i = 0; i < MIN(size, 7); i++) {
        if (states[i] > BYTE_POINTER + i)
            states[i] = BYTE_UNFIXED;
    }
    for (uint64_t i = size - MIN(size, 7); i < size; i++) {
        if (states[i] >= BYTE_POINTER && i + 8 - (states[i] - BYTE_POINTER) > size)
            states[i] = BYTE_UNFIXED;
    }
}

// Runs before the states move, in the direction that is safe for overlapping ranges.
static void copy_tags(struct machine *vm, struct place to, struct place from, uint64_t size) {
    const uint8_t *states = from.object->states + from.offset;
    const bool backwards = to.object == from.object && to.offset > from.offset;
    for (uint64_t done = 0; done < size; done++) {
        const uint64_t i = backwards ? size - 1 - done : done;
        if (states[i] <= BYTE_FIXED)
            continue;
        const uint64_t source = (from.offset + i) / 8, target = (to.offset + i) / 8;
        to.object->origins[target] = from.object->origins[source];
        if (states[i] == BYTE_POINTER && size - i >= 8) {
            to.object->tags[target] = from.object->tags[source];
            note_holder(vm, to.object->tags[target], to.object);
        }
    }
}

void vm_copy_bytes(struct machine *vm, struct place to, struct place from, uint64_t size) {
    if (from.reads_poison) {
        vm_mark_bytes(vm, to, size, BYTE_POISON);
        return;
    }
    vm_charge(vm, size / 8);
    copy_tags(vm, to, from, size);
    memmove(to.object->data + to.offset, from.object->data + from.offset, size);
    memmove(to.object->masks + to.offset, from.object->masks + from.offset, size);
    memmove(to.object->states + to.offset, from.object->states + from.offset, size);
    break_cut_pointers(to.object->states + to.offset, size);
}

void vm_mark_bytes(struct machine *vm, struct place to, uint64_t size, enum byte_state state) {
    vm_charge(vm, size / 64);
    memset(to.object->states + to.offset, state, size);
    if (state == BYTE_POISON)
        note_origin(to.object, to.offset, size, vm->op->origin);
}

void vm_set_bytes(struct machine *vm, struct place to, uint64_t size, const cell *byte) {
    vm_mark_bytes(vm, to, size, state_for(byte, byte->unfixed));
    memset(to.object->data + to.offset, (uint8_t)byte->bits, size);
    if (byte->kind != CELL_FIXED) {
        memset(to.object->masks + to.offset, (uint8_t)byte->unfixed, size);
        note_origin(to.object, to.offset, size, cell_origin(byte));
    }
}

void vm_write_text(struct place to, const char *text, uint64_t size) {
    memcpy(to.object->data + to.offset, text, size);
    memset(to.object->states + to.offset, BYTE_FIXED, size);
}
