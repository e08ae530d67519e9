// The moving collector. A collection gives every object new tags, so a reference that is not
// relocated points to nothing.
#pragma once

#include "oracles/interpreter/machine/machine.h"

op_handler op_gc_alloc, op_gc_collect;
op_handler op_relocate; // The operands are the base, the derived pointer and the site's epoch.
