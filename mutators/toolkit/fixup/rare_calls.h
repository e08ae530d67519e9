// Some kinds of call go wrong so often that they would hide whatever else is in the case. Only a
// few swarms may have each.
#pragma once

#include "mutators/core/mutator.h"

bool keeps_to_rations(const mutation *m);
