// Objects of the moving collector, and references to them.
#pragma once

#include "mutators/toolkit/toolkit.h"

enum { OBJECT_WORDS = 4 };

#define COLLECT_FUNCTION "dv_gc_collect"

LLVMTypeRef reference_type(const mutation *m);

// Allocates at the place, and gives each word a value of its own.
LLVMValueRef new_object(mutation *m);

// Picks a reference that is available at the place and points to at least one word, or returns
// NULL. It may come from before a statepoint, since fix_up_calls will relocate it.
LLVMValueRef pick_object(mutation *m);

// One of those, or a new object.
LLVMValueRef any_object(mutation *m);

// Calls the collector at the place.
LLVMValueRef build_collection(mutation *m);
