// Just enough of the x86-64 encoding to cut code into basic blocks. LLVM's disassembler would need
// many seconds for all of libLLVM; the tests compare the two.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum x86_flow {
    X86_CONTINUES, // Calls too.
    X86_PADDING,   // A no-op or a breakpoint.
    X86_JUMPS,     // By `displacement` from its end, perhaps on a condition.
    X86_LEAVES,    // A return, an indirect jump or a trap.
};

// What the displacement counts from.
enum x86_base {
    X86_NO_BASE,
    X86_FROM_END,   // Of the instruction: a direct jump or call, or an operand relative to RIP.
    X86_FROM_STACK, // RSP, or RBP downwards.
    X86_FROM_REGISTER,
};

struct x86_instruction {
    unsigned length;
    enum x86_flow flow;
    enum x86_base base;
    int32_t displacement;
    uint16_t opcode;                           // The high byte numbers its map: 0x01af for 0f af.
    uint8_t extension;                         // ModRM's middle field.
    uint8_t displacement_size, immediate_size; // The instruction ends with these two.
};

// False for an encoding that is unknown or longer than `size`.
bool x86_decode(const uint8_t *code, size_t size, struct x86_instruction *instruction);
