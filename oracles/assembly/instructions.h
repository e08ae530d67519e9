// The x86 instructions, registers and conditions that inline assembly may name.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum asm_operation {
    ASM_NOTHING,
    ASM_SET_CARRY,
    ASM_CLEAR_CARRY,
    ASM_FLIP_CARRY,
    ASM_MOVE,
    ASM_ZERO_EXTEND,
    ASM_SIGN_EXTEND,
    ASM_LOAD_ADDRESS,
    ASM_EXCHANGE,
    ASM_SWAP_BYTES,
    ASM_MOVE_IF,
    ASM_SET_IF,
    ASM_JUMP_IF,
    ASM_JUMP,
    ASM_ADD, // These two take the carry in if they read the flags.
    ASM_SUBTRACT,
    ASM_AND,
    ASM_OR,
    ASM_XOR,
    ASM_NOT,
    ASM_NEGATE,
    ASM_INCREMENT,
    ASM_DECREMENT,
    ASM_EXCHANGE_ADD,
    ASM_COMPARE_EXCHANGE,
    ASM_MULTIPLY,
    ASM_WIDE_MULTIPLY,
    ASM_DIVIDE,
    ASM_SHIFT_LEFT,
    ASM_SHIFT_RIGHT,
    ASM_ROTATE_LEFT,
    ASM_ROTATE_RIGHT,
    ASM_TEST_BIT,
    ASM_SET_BIT,
    ASM_CLEAR_BIT,
    ASM_FLIP_BIT,
    ASM_LOWEST_BIT,
    ASM_HIGHEST_BIT,
    ASM_COUNT_BITS,
};

enum asm_trait {
    SETS_FLAGS = 1 << 0,
    READS_FLAGS = 1 << 1,
    TAKES_LOCK = 1 << 2,
    IS_SIGNED = 1 << 3,
    IS_VECTOR = 1 << 4,  // Its mnemonic takes no suffix.
    IS_ALIGNED = 1 << 5, // Its memory operand must be.
};

// A row of instructions.def.
struct asm_form {
    const char *mnemonics;
    enum asm_operation operation;
    const char *operands;
    unsigned widths, traits, part;
};

extern const struct asm_form asm_forms[];
extern const unsigned asm_form_count;

// Conditions are numbered as the processor encodes them: an odd one negates the one before.
enum { CONDITION_COUNT = 16, NO_CONDITION = -1 };
int asm_condition_named(const char *name);
const char *asm_condition_name(unsigned condition);

// Likewise the general registers. The vector and the mask registers follow them.
enum {
    NO_REGISTER = -1,
    REGISTER_AX,
    REGISTER_CX,
    REGISTER_DX,
    REGISTER_BX,
    REGISTER_SP,
    REGISTER_BP,
    FIRST_VECTOR_REGISTER = 16,
    FIRST_MASK_REGISTER = 48,
    REGISTER_COUNT = 56,
};

struct asm_register {
    int number; // NO_REGISTER for a name that is none of these.
    unsigned bits;
    bool is_high_byte;
};

// Takes lower case, without a `%`.
struct asm_register asm_register_named(const char *name);
const char *asm_general_register_name(unsigned number, unsigned bits);
