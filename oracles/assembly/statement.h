// A statement of x86 inline assembly, read from its constraints and its text. What it means must
// not depend on which registers, or which of its alternatives, LLVM chooses.
#pragma once

#include <stdint.h>

#include "ir/libllvm/llvm.h"
#include "oracles/assembly/instructions.h"

enum { ASM_MOST_OPERANDS = 64, ASM_MOST_LOCATIONS = 64, ASM_MOST_ARGUMENTS = 3, ASM_NONE = -1 };

// Where LLVM may put an operand.
enum asm_place {
    IN_GENERAL = 1 << 0,
    IN_VECTOR = 1 << 1,
    IN_MEMORY = 1 << 2,
    IN_IMMEDIATE = 1 << 3,
    IN_FLAG = 1 << 4,
    IN_MASK = 1 << 5,
    IN_UNKNOWN = 1 << 6,
};

enum asm_role { ASM_OUTPUT, ASM_INPUT, ASM_LABEL };

struct asm_operand {
    enum asm_role role;
    unsigned places;
    bool is_early, is_indirect;
    bool is_unsigned;  // As an immediate, it may be printed without its sign.
    unsigned position; // Among the call's arguments or labels; for a direct output, its results.
    unsigned condition;
    int location;     // ASM_NONE for a label, a flag, or the program's own memory.
    LLVMTypeRef type; // Of its value, which an indirect one points to.
    unsigned bits;    // 0 for a type that no instruction may use.
};

// What holds a value while the statement runs: a register that is named, or whatever LLVM picks.
struct asm_location {
    int fixed; // A register's number, or NO_REGISTER.
    int input, output;
    unsigned places;
};

enum asm_argument_kind {
    ARGUMENT_LOCATION,
    ARGUMENT_NUMBER,
    ARGUMENT_MEMORY,  // An operand in the program's memory, plus `number`.
    ARGUMENT_ADDRESS, // A base, a scaled index and `number`.
    ARGUMENT_LABEL,   // One of the callbr's.
    ARGUMENT_LOCAL,   // A label in the text. `number` is the instruction that follows it.
};

struct asm_argument {
    enum asm_argument_kind kind;
    unsigned places;
    unsigned bits; // Before its instruction is known, the width that the text gives it, or 0.
    bool is_read, is_written, is_high_byte;
    int location, operand; // For an address, `location` is the base.
    int index;
    unsigned scale, address_bits;
    int64_t number;
};

struct asm_instruction {
    const struct asm_form *form;
    unsigned bits, condition;
    unsigned count;
    struct asm_argument arguments[ASM_MOST_ARGUMENTS]; // In AT&T's order.
};

typedef struct asm_statement {
    // Each of these lasts as a static string does.
    const char *unsupported; // What has no model. The rest is then incomplete.
    const char *lie;         // What the text does against the constraints.

    unsigned operand_count, location_count, instruction_count;
    struct asm_operand *operands;
    struct asm_location *locations;
    struct asm_instruction *instructions;
    uint64_t clobbered; // A bit for each register.
    bool clobbers_flags, clobbers_memory;
    bool reads_memory, writes_memory; // The program's own.
} asm_statement;

// Whether the instruction is a call, an invoke or a callbr of inline assembly.
bool calls_inline_asm(LLVMValueRef instruction);

asm_statement *asm_read(LLVMValueRef call);
void asm_free(asm_statement *statement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(asm_statement, asm_free)

// Whether it is modelled, honest, and has only operands that fit one register of any x86-64.
bool asm_is_plain(const asm_statement *statement);
