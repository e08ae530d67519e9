// Runs inline assembly. Its registers are the bytes of an object that lasts for one statement, so
// that they hold poison, open bits and pointers as memory does.
#pragma once

#include "oracles/assembly/statement.h"
#include "oracles/interpreter/machine/machine.h"

// The detail of op_assembly.
struct assembly {
    asm_statement statement;
    struct assembly_operand {
        slot slot; // Of its value, or for an indirect one its address.
        const struct type *type;
    } * operands;
    uint64_t *offsets; // Of each location in the object, and then the object's size.
    unsigned denied_argument, denied_other;
    slot exit; // Takes the number of the successor that a callbr goes to.
};

op_handler op_assembly;
op_handler op_assembly_exit; // The operand is that number, and the detail the destinations.

enum processor_flag { CARRY, ZERO, SIGN, OVERFLOW, PARITY, PROCESSOR_FLAGS };

struct assembly_run {
    struct machine *vm;
    const struct assembly *assembly;
    struct object *registers;
    uint64_t lost; // A bit for each operand whose register may have gone to an output by now.
    cell flags[PROCESSOR_FLAGS];
};

// operands.c
// A value of this many bits that the processor, or LLVM's choice of registers, leaves open.
cell assembly_open_bits(const struct assembly_run *run, unsigned bits);
void assembly_start(struct assembly_run *run);
void assembly_finish(struct assembly_run *run);
cell assembly_address(struct assembly_run *run, const struct asm_argument *argument);
// Checks the access that an instruction makes to an argument, which is `offset` bytes further on.
struct place assembly_place(struct assembly_run *run, const struct asm_instruction *instruction,
                            const struct asm_argument *argument, int64_t offset);
// Reads an argument of at most 64 bits.
cell assembly_read(struct assembly_run *run, const struct asm_argument *argument,
                   struct place from);
void assembly_write(struct assembly_run *run, const struct asm_argument *argument, struct place to,
                    const struct type *type, const cell *value);

// flags.c
cell assembly_condition(const struct assembly_run *run, unsigned condition);
// Leaves a set of flags open, each as bit `1 << flag`, with the taint of what they come from.
void assembly_open_flags(struct assembly_run *run, unsigned flags, struct taint taint);
// Sets the zero, sign and parity flags.
void assembly_describe_result(struct assembly_run *run, unsigned bits, cell result);
enum { ALL_FLAGS = (1 << PROCESSOR_FLAGS) - 1 };

// arithmetic.c: changes the values of an instruction's arguments, and the flags. Returns a bit for
// each argument that it leaves alone although the instruction may write it.
unsigned assembly_compute(struct assembly_run *run, const struct asm_instruction *instruction,
                          cell *values);
cell assembly_lane(struct machine *vm, enum asm_operation operation, unsigned bits, cell left,
                   cell right);
