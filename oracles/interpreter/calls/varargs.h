// Variadic arguments, in memory as the System V psABI and the Windows x64 convention put them.
#pragma once

#include "oracles/interpreter/machine/machine.h"

op_handler op_va_start, op_va_copy, op_va_end, op_va_arg;

// Gives the top frame its register save area and its overflow area.
void vm_lay_out_varargs(struct machine *vm, const struct call_site *site, const cell *arguments);

// A System V va_list.
struct va_cursor {
    uint64_t integer, vector; // Offsets into the register area.
    cell overflow, registers;
};

struct va_cursor vm_first_vararg(struct machine *vm);
struct va_cursor vm_load_va_list(struct machine *vm, const cell *list);
void vm_next_vararg(struct machine *vm, struct va_cursor *cursor, const struct type *type,
                    cell *out);
void vm_end_va_list(struct machine *vm, const cell *list);
