// setjmp and longjmp, of the C library and as llvm.eh.sjlj.* has them.
#pragma once

#include "oracles/interpreter/machine/machine.h"

op_handler op_setjmp, op_longjmp;
op_handler op_builtin_setjmp, op_builtin_longjmp;

// Whether the top frame could jump to what this jmp_buf holds. Reading it is no access.
bool vm_can_jump(struct machine *vm, const cell *buffer);
// Does what longjmp does, from the top frame.
void vm_jump(struct machine *vm, const cell *buffer, uint32_t value);
