// Rescues a mutant whose run met poison or undefined behaviour, before the engine discards it.
#pragma once

#include "mutators/core/mutator.h"
#include "oracles/interpreter/interpreter.h"

// Removes the likely reason that `run`, a run of m->module itself, had no defined result: a flag or
// promise that no longer holds, or an operand out of range. Returns whether it changed anything.
bool repair(mutation *m, const execution *run);
