// Moves values between a call and the statement's registers, and holds the text to its constraints.
#include "oracles/interpreter/assembly/assembly.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

enum { VECTOR_BYTES = 16 };

cell assembly_open_bits(const struct assembly_run *run, unsigned bits) {
    return tainted_cell(0, low_bits(bits), vm_unfixed_here(run->vm, (struct taint){0}));
}

static struct place place_of(const struct assembly_run *run, int location) {
    return (struct place){run->registers, run->assembly->offsets[location], false};
}

static const cell *value_of(const struct assembly_run *run, unsigned operand) {
    return vm_slot(run->vm, run->assembly->operands[operand].slot);
}

static bool is_memory(const struct asm_operand *operand) {
    return operand->is_indirect && operand->places == IN_MEMORY;
}

// Whether a memory operand with this role holds all of the bytes.
static bool is_declared(const struct assembly_run *run, enum asm_role role, const cell *pointer,
                        uint64_t size) {
    const asm_statement *statement = &run->assembly->statement;
    for (unsigned i = 0; i < statement->operand_count; i++) {
        if (!is_memory(&statement->operands[i]) || statement->operands[i].role != role)
            continue;
        const cell *start = value_of(run, i);
        const uint64_t room = run->assembly->operands[i].type->size;
        if (start->kind == CELL_ADDRESS &&
            vm_object(run->vm, start) == vm_object(run->vm, pointer) && size <= room &&
            pointer->bits - start->bits <= room - size)
            return true;
    }
    return false;
}

static struct place access_memory(const struct assembly_run *run, const cell *pointer,
                                  uint64_t size, uint64_t alignment, unsigned access,
                                  bool is_operand) {
    const struct assembly *assembly = run->assembly;
    const struct place place = vm_access(run->vm, pointer, size, alignment, access);
    vm_check_tail_access(run->vm, run->vm->op, place.object);
    if (access & (assembly->denied_argument | (is_operand ? 0 : assembly->denied_other)))
        vm_undefined(run->vm, "inline assembly accesses memory against its `memory` attribute");
    return place;
}

// LangRef expects the statement to write a memory output, so what was there is lost.
static void open_memory_output(const struct assembly_run *run, unsigned operand, const cell *open) {
    const uint64_t size = run->assembly->operands[operand].type->size;
    const cell *pointer = value_of(run, operand);
    if (size && !run->assembly->statement.clobbers_memory &&
        !is_declared(run, ASM_INPUT, pointer, size))
        vm_set_bytes(run->vm, access_memory(run, pointer, size, 1, ACCESS_WRITE, true), size, open);
}

void assembly_start(struct assembly_run *run) {
    const struct assembly *assembly = run->assembly;
    const asm_statement *statement = &assembly->statement;
    const uint64_t size = assembly->offsets[statement->location_count];
    run->registers = vm_new_object(run->vm, OBJECT_STACK, size, 1);
    run->registers->depth = run->vm->depth;
    const cell open = assembly_open_bits(run, 8);
    vm_set_bytes(run->vm, (struct place){run->registers, 0, false}, size, &open);
    assembly_open_flags(run, ALL_FLAGS, (struct taint){0});
    for (unsigned i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        if (operand->role == ASM_INPUT && operand->location != ASM_NONE)
            vm_write(run->vm, place_of(run, operand->location), assembly->operands[i].type,
                     value_of(run, i));
        else if (operand->role == ASM_OUTPUT && is_memory(operand))
            open_memory_output(run, i, &open);
    }
}

static void read_output(const struct assembly_run *run, unsigned index, cell *out) {
    const struct asm_operand *operand = &run->assembly->statement.operands[index];
    const struct type *type = run->assembly->operands[index].type;
    if (operand->places == IN_FLAG)
        *out = assembly_condition(run, operand->condition);
    else if (operand->bits ||
             run->assembly->statement.locations[operand->location].input != ASM_NONE)
        vm_read(run->vm, place_of(run, operand->location), type, out);
    else
        vm_fill_unfixed(type, out, vm_unfixed_here(run->vm, (struct taint){0}));
}

// LangRef gives the stores of indirect outputs no order.
static void check_separate(const struct assembly_run *run, unsigned index) {
    const cell *pointer = value_of(run, index);
    for (unsigned i = 0; i < index; i++) {
        const struct asm_operand *earlier = &run->assembly->statement.operands[i];
        if (earlier->role != ASM_OUTPUT || !earlier->is_indirect || is_memory(earlier))
            continue;
        const cell *other = value_of(run, i);
        if (vm_object(run->vm, other) == vm_object(run->vm, pointer) &&
            (pointer->bits - other->bits < run->assembly->operands[i].type->size ||
             other->bits - pointer->bits < run->assembly->operands[index].type->size))
            vm_unsupported(run->vm, "two outputs of inline assembly are stored to one place");
    }
}

void assembly_finish(struct assembly_run *run) {
    const asm_statement *statement = &run->assembly->statement;
    for (unsigned i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        const struct assembly_operand *held = &run->assembly->operands[i];
        if (operand->role != ASM_OUTPUT || is_memory(operand))
            continue;
        cell *out = operand->is_indirect ? vm_transit(run->vm, held->type->cells)
                                         : vm_slot(run->vm, held->slot);
        read_output(run, i, out);
        if (!operand->is_indirect)
            continue;
        check_separate(run, i);
        vm_write(run->vm,
                 access_memory(run, value_of(run, i), held->type->size, 1, ACCESS_WRITE, true),
                 held->type, out);
    }
    vm_free_object(run->vm, run->registers);
}

// LangRef: inputs share a register only where LLVM can tell that they are equal.
static bool surely_differ(const struct assembly_run *run, unsigned first, unsigned second) {
    const struct asm_operand *operands = run->assembly->statement.operands;
    const cell *left = value_of(run, first), *right = value_of(run, second);
    const unsigned bits = MIN(operands[first].bits, operands[second].bits);
    if (left->kind == CELL_FIXED && right->kind == CELL_FIXED)
        return bits <= 64 && (left->bits ^ right->bits) & low_bits(bits);
    return bits == 64 && MIN(left->kind, right->kind) == CELL_FIXED &&
           MAX(left->kind, right->kind) == CELL_ADDRESS;
}

// Whether LLVM may have given the register of an output to an operand, or to its address.
static bool may_share(const struct assembly_run *run, const struct asm_location *written,
                      unsigned index) {
    const asm_statement *statement = &run->assembly->statement;
    const struct asm_operand *operand = &statement->operands[index];
    if ((int)index == written->output)
        return false;
    if (operand->places & IN_MEMORY && written->places & IN_GENERAL)
        return true;
    if (operand->role != ASM_INPUT || !(operand->places & written->places & ~IN_MEMORY))
        return false;
    const struct asm_location *held = &statement->locations[operand->location];
    if (held->output != ASM_NONE || (held->fixed != NO_REGISTER && written->fixed != NO_REGISTER))
        return false;
    return written->input == ASM_NONE || !surely_differ(run, written->input, index);
}

static void note_write(struct assembly_run *run, const struct asm_location *written) {
    const asm_statement *statement = &run->assembly->statement;
    if (written->output == ASM_NONE)
        return;
    const bool is_early = statement->operands[written->output].is_early;
    for (unsigned i = 0; i < statement->operand_count; i++)
        run->lost |= (uint64_t)(!is_early && may_share(run, written, i)) << i;
}

static void check_kept(const struct assembly_run *run, int operand) {
    if (operand != ASM_NONE && run->lost >> operand & 1)
        vm_undefined(run->vm,
                     "inline assembly uses an operand after it wrote an output that lacks `&`");
}

static struct place kept_place(const struct assembly_run *run, int location) {
    check_kept(run, run->assembly->statement.locations[location].input);
    check_kept(run, run->assembly->statement.locations[location].output);
    return place_of(run, location);
}

static cell address_part(const struct assembly_run *run, int location, unsigned bits) {
    cell value = fixed_cell(0);
    if (location != ASM_NONE)
        vm_read(run->vm, kept_place(run, location), vm_integer_type(run->vm, bits), &value);
    return value;
}

cell assembly_address(struct assembly_run *run, const struct asm_argument *argument) {
    const unsigned bits = argument->kind == ARGUMENT_MEMORY ? 64 : argument->address_bits;
    cell sum;
    if (argument->kind == ARGUMENT_MEMORY) {
        check_kept(run, argument->operand);
        sum = *value_of(run, argument->operand);
    } else {
        sum = address_part(run, argument->index, bits);
        for (unsigned scale = argument->scale; scale > 1; scale /= 2)
            sum = assembly_lane(run->vm, ASM_ADD, bits, sum, sum);
        sum =
            assembly_lane(run->vm, ASM_ADD, bits, address_part(run, argument->location, bits), sum);
    }
    return assembly_lane(run->vm, ASM_ADD, bits, sum,
                         fixed_cell(argument->number & low_bits(bits)));
}

// An output that LLVM may leave in memory is written there at once, or else after the statement.
static void check_order(const struct assembly_run *run, const struct object *object) {
    const asm_statement *statement = &run->assembly->statement;
    for (unsigned i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        if (operand->is_indirect && operand->places & IN_MEMORY && !is_memory(operand) &&
            vm_object(run->vm, value_of(run, i)) == object)
            vm_unsupported(run->vm, "inline assembly accesses an output that may be in a register");
    }
}

struct place assembly_place(struct assembly_run *run, const struct asm_instruction *instruction,
                            const struct asm_argument *argument, int64_t offset) {
    if (argument->kind == ARGUMENT_LOCATION) {
        struct place place = kept_place(run, argument->location);
        place.offset += argument->is_high_byte;
        return place;
    }
    const unsigned size = argument->bits / 8;
    const unsigned access =
        (argument->is_read ? ACCESS_READ : 0) | (argument->is_written ? ACCESS_WRITE : 0);
    const cell pointer =
        assembly_lane(run->vm, ASM_ADD, 64, assembly_address(run, argument), fixed_cell(offset));
    const struct place place =
        access_memory(run, &pointer, size, instruction->form->traits & IS_ALIGNED ? size : 1,
                      access, argument->kind == ARGUMENT_MEMORY);
    if (!run->assembly->statement.clobbers_memory &&
        !is_declared(run, ASM_OUTPUT, &pointer, size) &&
        (argument->is_written || !is_declared(run, ASM_INPUT, &pointer, size)))
        vm_undefined(run->vm,
                     "inline assembly accesses memory that its constraints do not declare");
    check_order(run, place.object);
    return place;
}

static cell read_immediate(struct assembly_run *run, const struct asm_argument *argument) {
    const struct asm_operand *operand = &run->assembly->statement.operands[argument->operand];
    const cell value = *value_of(run, argument->operand);
    cell extended;
    vm_resize(run->vm, vm_integer_type(run->vm, operand->bits),
              vm_integer_type(run->vm, argument->bits), true, 0, &value, &extended);
    if (operand->is_unsigned && extended.bits & ~low_bits(operand->bits))
        vm_unsupported(run->vm, "inline assembly widens an immediate whose sign is unclear");
    return extended;
}

cell assembly_read(struct assembly_run *run, const struct asm_argument *argument,
                   struct place from) {
    if (argument->kind == ARGUMENT_NUMBER)
        return fixed_cell(argument->number & low_bits(argument->bits));
    if (argument->places & IN_IMMEDIATE) {
        const struct object *object = vm_object(run->vm, value_of(run, argument->operand));
        if (object && object->kind >= OBJECT_GLOBAL && object->kind <= OBJECT_BLOCK)
            vm_unsupported(run->vm, "inline assembly may take a symbol as an immediate");
        if (argument->places == IN_IMMEDIATE)
            return read_immediate(run, argument);
    }
    cell value;
    vm_read(run->vm, from, vm_integer_type(run->vm, argument->bits), &value);
    return value;
}

void assembly_write(struct assembly_run *run, const struct asm_argument *argument, struct place to,
                    const struct type *type, const cell *value) {
    vm_write(run->vm, to, type, value);
    if (argument->kind != ARGUMENT_LOCATION)
        return;
    // A write of 32 bits clears the rest of a general register, and any write that of an xmm.
    const unsigned cleared = argument->places & IN_VECTOR ? VECTOR_BYTES - type->size
                             : argument->bits == 32       ? 4
                                                          : 0;
    to.offset += type->size;
    vm_set_bytes(run->vm, to, cleared, &(cell){0});
    note_write(run, &run->assembly->statement.locations[argument->location]);
}
