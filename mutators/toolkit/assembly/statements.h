// Builds statements of inline assembly that keep to their constraints, from the rows of
// oracles/assembly/instructions.def.
#pragma once

#include "mutators/toolkit/toolkit.h"

enum operand_use {
    USE_INPUT,
    USE_UPDATE, // An output and an input that is tied to it, or the same memory as both.
    USE_OUTPUT,
    USE_FLAG,
    USE_LABEL,
};

struct draft_operand {
    enum operand_use use;
    char code[12];
    LLVMValueRef value;   // What goes in, unless it is in memory.
    LLVMValueRef address; // For one in memory, or an indirect register output.
    bool is_memory, may_be_memory, may_be_constant;
    bool is_written, is_early;
};

enum { MOST_DRAFT_OPERANDS = 20 };

typedef struct asm_draft {
    mutation *m;
    LLVMTypeRef type; // Of all its operands but flags and labels.
    GString *text, *clobbers;
    unsigned count;
    struct draft_operand operands[MOST_DRAFT_OPERANDS];
    uint32_t named;    // A bit for each register that it names.
    unsigned pressure; // How many general registers it may need.
    bool is_goto, has_flags, can_unwind;
} asm_draft;

// An empty statement on values of this type.
asm_draft asm_new(mutation *m, LLVMTypeRef type);
void asm_clear(asm_draft *statement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(asm_draft, asm_clear)

// i8, i16, i32 or i64.
LLVMTypeRef random_register_type(mutation *m);

// Adds an operand in a register, which is sometimes a named one. Returns its number.
unsigned asm_register(asm_draft *statement, enum operand_use use, LLVMValueRef value);

// Adds a few operands of all kinds, made at the place, and instructions on them.
void asm_computation(asm_draft *statement);

// Compares two of its operands, or one with zero where `right` is `left`.
void asm_comparison(asm_draft *statement, unsigned left, unsigned right);

// These two read the flags. A condition is numbered as in oracles/assembly/instructions.h.
void asm_flag_output(asm_draft *statement, unsigned condition);
void asm_jump(asm_draft *statement, unsigned condition);

// Clobbers up to this many registers of each kind, and overwrites them.
void asm_clobbers(asm_draft *statement, unsigned general, unsigned vector);

call_plan *asm_call(asm_draft *statement);

// Makes the output depend on all that the statement left: `result`, and its memory.
void asm_observe(const asm_draft *statement, LLVMValueRef result);
