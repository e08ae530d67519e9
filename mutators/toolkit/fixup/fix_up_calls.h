// The last step of every mutator that edits calls. It repairs or rejects what the edit implies
// elsewhere in the module, so that no mutator has to know of the other families.
#pragma once

#include "mutators/core/mutator.h"

// Makes every reference survive the collections that it is live across.
// False where the module now has a shape that LLVM documents as unsupported, or one that its swarm
// does not allow. Any instruction may be replaced.
bool fix_up_calls(mutation *m);
