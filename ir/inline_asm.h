// Builds calls of inline assembly, whose text and constraints the C API cannot change in place.
#pragma once

#include "ir/calls.h"

struct inline_asm {
    const char *text, *constraints;
    bool has_side_effects, aligns_stack, is_intel, can_unwind;
};

// Gives the plan this callee, with the type of its arguments and of `results`: void for none, and a
// struct for several.
void call_plan_set_assembly(call_plan *plan, LLVMContextRef context,
                            const struct inline_asm *assembly, const GPtrArray *results);
