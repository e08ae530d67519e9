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

struct x86_instruction {
    unsigned length;
    enum x86_flow flow;
    int32_t displacement;
};

// False for an encoding that is unknown or longer than `size`.
bool x86_decode(const uint8_t *code, size_t size, struct x86_instruction *instruction);
