// The Itanium C++ exception ABI: two-phase unwinding, and the matching of type infos.
#pragma once

#include "oracles/interpreter/machine/machine.h"

op_handler op_resume, op_type_id;

// The __cxa_ functions of these names.
op_handler op_allocate_exception, op_free_exception, op_throw, op_rethrow;
op_handler op_begin_catch, op_get_exception_ptr, op_call_unexpected;
op_handler op_end_catch, op_free_caught; // The second runs once the destructor has returned.

// raising.c: _Unwind_RaiseException, _Unwind_ForcedUnwind and _Unwind_DeleteException.
op_handler op_raise, op_force_unwind, op_delete_exception;

bool vm_knows_personality(const char *name);

// Throws from the running stub. `type` points to a type info, or is null for one that none names.
void vm_throw_from_outside(struct machine *vm, cell type);

// type_infos.c
// Whether a handler for `wanted` takes the thrown object. If so, *adjusted is what it receives.
bool vm_catches(struct machine *vm, const cell *wanted, const cell *thrown_type, const cell *thrown,
                cell *adjusted);
// Whether the C++ runtime defines a type info or virtual table of this name that is modelled.
bool vm_knows_type_symbol(const char *name);
