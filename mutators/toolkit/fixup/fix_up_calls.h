// What lets the families mix: a mutator makes its one change, and this sees to what follows from
// it elsewhere in the module.
#pragma once

#include "mutators/core/mutator.h"

// Makes every reference survive the collections that it is live across, by the module's route.
// False where the module now has a shape that LLVM documents as unsupported, or one that its swarm
// has no ration of. Any instruction may be replaced.
bool settle(mutation *m);
