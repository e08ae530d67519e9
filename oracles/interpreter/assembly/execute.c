// Steps through the instructions of a statement.
#include "oracles/interpreter/assembly/assembly.h"
#include "oracles/interpreter/ops/ops.h"

enum { STEPS_PER_INSTRUCTION = 4, MOST_LANES = 16 };

// Such as `xor %eax, %eax`, whose result does not depend on the register.
static bool cancels_itself(const struct asm_instruction *instruction) {
    const struct asm_argument *first = instruction->arguments, *second = first + 1;
    const enum asm_operation operation = instruction->form->operation;
    return (operation == ASM_XOR || operation == ASM_SUBTRACT) &&
           first->kind == ARGUMENT_LOCATION && second->kind == ARGUMENT_LOCATION &&
           first->location == second->location && first->is_high_byte == second->is_high_byte;
}

static void run_on_lanes(struct assembly_run *run, const struct asm_instruction *instruction) {
    struct machine *vm = run->vm;
    const struct asm_form *form = instruction->form;
    const struct asm_argument *source = instruction->arguments, *target = source + 1;
    const unsigned lanes = instruction->bits / form->part;
    const struct type *type =
        vm_type(vm, LLVMVectorType(vm_integer_type(vm, form->part)->llvm, lanes));
    const struct place from = assembly_place(run, instruction, source, 0);
    const struct place to = assembly_place(run, instruction, target, 0);
    cell left[MOST_LANES] = {0}, right[MOST_LANES] = {0};
    if (!cancels_itself(instruction)) {
        vm_read(vm, from, type, right);
        if (target->is_read)
            vm_read(vm, to, type, left);
    }
    for (unsigned i = 0; i < lanes; i++)
        left[i] = assembly_lane(vm, form->operation, form->part, left[i], right[i]);
    assembly_write(run, target, to, type, left);
}

// A bit number in a register goes past an operand in memory, and wraps around one in a register.
static int64_t bit_string_offset(struct machine *vm, const struct asm_instruction *instruction,
                                 const cell *number) {
    const struct asm_argument *which = instruction->arguments, *string = which + 1;
    const enum asm_operation operation = instruction->form->operation;
    if (operation < ASM_TEST_BIT || operation > ASM_FLIP_BIT || !(string->places & IN_MEMORY) ||
        !(which->places & IN_GENERAL))
        return 0;
    const int64_t bit = sign_extend(vm_fixed(vm, number, "the address of an access"), which->bits);
    const int64_t offset = (bit & -(int64_t)which->bits) / 8;
    if (offset && (which->places != IN_GENERAL || string->kind == ARGUMENT_LOCATION))
        vm_unsupported(vm, "which bit inline assembly tests depends on where LLVM puts an operand");
    return offset;
}

static void run_on_words(struct assembly_run *run, const struct asm_instruction *instruction) {
    struct place places[ASM_MOST_ARGUMENTS] = {0};
    cell values[ASM_MOST_ARGUMENTS] = {0};
    for (unsigned i = 0; i < instruction->count; i++) {
        const struct asm_argument *argument = &instruction->arguments[i];
        if (argument->kind != ARGUMENT_NUMBER && (argument->is_read || argument->is_written))
            places[i] = assembly_place(run, instruction, argument,
                                       i ? bit_string_offset(run->vm, instruction, values) : 0);
        if (argument->is_read && !cancels_itself(instruction))
            values[i] = assembly_read(run, argument, places[i]);
    }
    const unsigned unchanged = assembly_compute(run, instruction, values);
    for (unsigned i = 0; i < instruction->count; i++) {
        const struct asm_argument *argument = &instruction->arguments[i];
        if (argument->is_written && !(unchanged >> i & 1))
            assembly_write(run, argument, places[i], vm_integer_type(run->vm, argument->bits),
                           &values[i]);
    }
    // Where a bit scan finds no bit, processors differ in whether they clear the upper half.
    const enum asm_operation operation = instruction->form->operation;
    if ((operation == ASM_LOWEST_BIT || operation == ASM_HIGHEST_BIT) && instruction->bits == 32 &&
        values[1].kind != CELL_FIXED) {
        const cell open = assembly_open_bits(run, 32);
        places[1].offset += 4;
        vm_write(run->vm, places[1], vm_integer_type(run->vm, 32), &open);
    }
}

static bool jumps(const struct assembly_run *run, const struct asm_instruction *instruction) {
    if (instruction->form->operation != ASM_JUMP_IF)
        return instruction->form->operation == ASM_JUMP;
    const cell condition = assembly_condition(run, instruction->condition);
    return vm_fixed(run->vm, &condition, "a branch");
}

// Returns the number of the successor that it goes to, which is 0 where it falls through.
static unsigned run_instructions(struct assembly_run *run) {
    const asm_statement *statement = &run->assembly->statement;
    for (unsigned next = 0; next < statement->instruction_count;) {
        const struct asm_instruction *instruction = &statement->instructions[next++];
        const struct asm_argument *target = instruction->arguments;
        vm_charge(run->vm, STEPS_PER_INSTRUCTION);
        if (instruction->bits > 64)
            run_on_lanes(run, instruction);
        else if (!jumps(run, instruction))
            run_on_words(run, instruction);
        else if (target->kind == ARGUMENT_LOCAL)
            next = target->number;
        else
            return 1 + statement->operands[target->operand].position;
    }
    return 0;
}

void op_assembly(struct machine *vm, const struct op *op) {
    const struct assembly *assembly = op->detail;
    if (assembly->statement.lie)
        vm_undefined(vm, "inline assembly %s", assembly->statement.lie);
    struct assembly_run run = {.vm = vm, .assembly = assembly};
    assembly_start(&run);
    *vm_slot(vm, assembly->exit) = fixed_cell(run_instructions(&run));
    assembly_finish(&run);
}

void op_assembly_exit(struct machine *vm, const struct op *op) {
    const struct destinations *to = op->detail;
    vm_take_edge(vm, &to->edges[vm_in(vm, op, 0)->bits]);
}
