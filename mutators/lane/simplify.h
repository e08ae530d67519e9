// Edits that take something out of a function, to find what a failure does not need.
#pragma once

#include "mutators/lane/edit.h"

enum { SIMPLIFICATIONS = 6 };

// Tries one kind at one instruction, the boldest first. Returns whether it changed anything.
bool simplify_at(lane_edit *edit, LLVMValueRef site, unsigned kind);
