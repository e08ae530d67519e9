// The interpreter's model of the moving garbage collector. A collection gives every object a new
// provenance, so using a reference that was not relocated is an error that the interpreter sees.
#pragma once

#include "oracles/interpreter/machine/machine.h"

op_handler op_gc_alloc, op_gc_collect;
op_handler op_relocate; // The operands are the base, the derived pointer and the site's epoch.

// Adds a value to those that the stack maps of compiled code are held to.
void vm_log_deopt_value(struct machine *vm, enum dv_occasion occasion, unsigned number,
                        const struct type *type, const cell *value);
