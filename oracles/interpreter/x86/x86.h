// The ops of x86 intrinsics, as Intel's manual defines their instructions.
#pragma once

#include "oracles/interpreter/machine/machine.h"
#include "oracles/x86/intrinsics.h"

// The detail of each of these ops. An operand that the intrinsic lacks has no type.
struct x86_call {
    const struct x86_intrinsic *intrinsic;
    unsigned source_count;
    struct operand sources[X86_MOST_SOURCES];
    struct operand mask, passthrough, address, offsets;
    unsigned immediate, rounding, stride;
};

op_handler op_x86;

// These prepare a general masked access to the op's `from`, by giving its three operands.
op_handler op_x86_addresses, op_x86_mask, op_x86_passthrough;
