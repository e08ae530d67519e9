// The interpreter's side of the functions in oracles/runtime/library.def. Each runs as an op in a
// frame of its own, so the attributes on a call of one are checked as on any other call.
#pragma once

#include "oracles/interpreter/machine/machine.h"

// NULL unless both the name and the type are those of a modelled function.
const struct external *vm_find_external(LLVMValueRef function);

// Whether every allocator attribute among the promises is true of the library function.
bool vm_is_such_allocator(const struct external *external, const struct call_promises *promises);

// strings.c
uint8_t vm_read_byte(struct machine *vm, const cell *pointer, uint64_t offset);
// Reads up to a terminator, which is left out, or `limit` bytes.
void vm_read_text(struct machine *vm, const cell *pointer, uint64_t limit, GString *text);
void vm_store_text(struct machine *vm, const cell *pointer, const char *text, uint64_t size);

// Bits of the op's code for these.
enum {
    TEXT_BOUNDED = 1,
    TEXT_RETURNS_END = 2,
    TEXT_APPENDS = 4,
    TEXT_BACKWARDS = 8,
    TEXT_IS_BLOCK = 16,
    TEXT_NEGATED = 32
};
op_handler op_strlen, op_strcmp, op_strcpy, op_strchr, op_strstr, op_strspn, op_strdup, op_mempcpy;

// numbers.c
enum { NUMBER_HAS_BASE = 1, NUMBER_IS_UNSIGNED = 2 };
op_handler op_text_to_integer, op_first_set_bit;

// heap.c: the op's code is an enum object_kind.
op_handler op_malloc, op_calloc, op_aligned_alloc, op_realloc, op_free;

// printing.c
enum { PRINT_TO_MEMORY = 1, PRINT_BOUNDED = 2, PRINT_FROM_LIST = 4, PRINT_TO_STREAM = 8 };
op_handler op_printf, op_puts, op_putchar, op_fwrite, op_fflush;
// Makes the variable `stdout`, which holds the only stream.
struct object *vm_new_stdout(struct machine *vm);

// program.c
op_handler op_exit, op_exit_at_once, op_atexit;
